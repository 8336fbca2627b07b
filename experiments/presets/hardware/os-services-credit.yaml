# The baseline of service cores: kernel calls run on the caller's core (Lee, Georgia Tech 2013, §3.5).
base: clovertown  # assumed: the source names only four cores and two caches
kernel_calls: {enabled: true}
accounting: {policy: ticks}
network:
  enabled: true
  bandwidth: 1 Gbit/s  # assumed: large files are bound by the card
