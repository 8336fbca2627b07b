name: What do replicas of a shared table do to the tail?
description: Bursts spread a service over four sockets. Between them replicas fall idle, and someone must catch them up or drop them.
hardware: {base: numa-96, cores: 16}
platform: {base: nr, structures: {misses: 4, log_entries: 8192}}
workload:
  arrivals: {process: bursty, rate: 70000/s, burst_factor: 10, burst_share: 5%, burst_length: 5 ms, burst_timing: regular}
  duration: 210 ms
  warmup: 0
  services:
    sessions:
      structure_size: 16 MB
      steps:
        - repeat: {times: 6, steps: [{structure: read}]}
        - compute: {exponential: 10 us}
        - repeat: {times: 3, steps: [{structure: write}]}
variants:
  one copy: {platform.structures.replicas: 1}
  four copies and a timer: {platform.structures.catch_up_every: 10 ms}
  four copies and helping: {platform.log_helping.enabled: true}
  copies that follow the threads:
    platform: {base: ldnr, structures: {misses: 4, log_entries: 8192}, live_replicas: {idle_after: 20 ms}}
replications: 6
