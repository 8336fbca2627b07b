# A Xeon X5365 under Xen's credit scheduler: two pairs of cores, each pair with a last-level cache of 4 MiB
# (Lee, Georgia Tech 2013, §2.5).
base: xen-credit
cores: 4  # published: §2.5
topology: {caches_per_socket: 2}  # published: §2.5
warmth:
  enabled: true
  llc:
    size: 2 MiB  # published: §2.5
    miss: 48 ns  # fitted: regions-06
  l2: {enabled: false}
  tlb: {enabled: false}
  btb: {enabled: false}
  predictor: {enabled: false}
data_sets:
  enabled: true
  hit: 52 ns  # fitted: regions-07 and regions-08
micro_scheduling:
  move: 15.86 us  # published: §2.5.1
