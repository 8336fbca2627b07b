# The four-socket Westmere of the source's consolidation, under the credit scheduler (Lee, Georgia Tech 2013, §3.7).
base: westmere
cores: 32  # assumed: eight in a socket are usual with that cache
topology: {sockets: 4}  # published: §3.7
warmth:
  llc: {size: 3 MiB}  # published: 24 MB in each socket; §3.7
kernel_calls: {enabled: true}
accounting: {policy: ticks}
