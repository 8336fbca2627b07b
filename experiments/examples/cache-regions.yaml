name: Should my service get a last-level cache to itself?
description: >-
  A search service beside batch work that streams through memory, on two sockets. Region scheduling moves each to
  its own cache, and the batch work gives up a socket for it.
hardware:
  base: westmere
  scheduler: {time_slice: 3 ms}
workload:
  arrivals: {rate: 1500/s}
  duration: 12 s
  warmup: 3 s
  services:
    search:
      data_sets: {index: 10 MiB}
      data_touch_rate: 20000000/s
      steps: [{compute: {lognormal: {mean: 1 ms, cv: 0.5}}}]
  background:
    analytics:
      threads: 8
      data_sets: {table: 2 GB}
      data_pattern: scan
      steps: [{compute: 100 ms}]
variants:
  shared caches: {}
  a cache for search:
    hardware:
      micro_scheduling: {enabled: true}
      access_bits: {enabled: true}
      regioning: {enabled: true}
      cache_assignment: {policy: prefer, preferred: search}
replications: 3
