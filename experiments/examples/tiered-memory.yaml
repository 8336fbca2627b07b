name: How much fast memory does my service need?
description: >-
  A cache with 1 GiB of data, a tenth of it hot, in memory that is 2.5 times slower. Placing pages as they come wastes
  the fast tier on cold ones. Migration finds the hot ones, but only after seconds.
hardware: {base: heteromem-m1}
workload:
  arrivals: {rate: 1500/s}
  duration: 16 s
  warmup: 10 s
  services:
    cache:
      memory: 2 GiB
      data_sets: {items: 1 GiB}
      data_pattern: skewed
      data_touch_rate: 6000000/s
      steps: [{compute: {lognormal: {mean: 400 us, cv: 0.5}}}]
variants:
  all slow: {}
  128 MiB as pages come:
    hardware.memory_tiers: {fast_capacity: 128 MiB, placement: first_touch}
  128 MiB for hot pages:
    hardware: {base: heteromem, fast_quota: {size: 128 MiB}}
  all fast: {hardware.base: heteromem-all-fast}
replications: 3
