# One socket of a Xeon X5650 with all data in the slow memory M1, and no migration (Lee, Georgia Tech 2013, §4.3.1).
base: xen-credit
cores: 6  # published: §4.3.1
core: {clock: 2.67 GHz, reference_clock: 2.67 GHz}
warmth:
  enabled: true
  llc:
    size: 2 MiB  # assumed: the processor's 12 MiB
    miss: 122.5 ns  # fitted: heteromem-05
  l2: {enabled: false}
  tlb: {enabled: false}
  btb: {enabled: false}
  predictor: {enabled: false}
data_sets: {enabled: true}
memory_tiers: {enabled: true}
