name: Should a sandbox span the hosts of a rack?
description: Jobs of 14 threads start on demand on hosts of 24 cores. Spanning hosts makes a job slower, and ends its wait for stranded cores.
hardware: {base: dinos-rack}
platform:
  base: dinos
  sandbox: {cold_start: 5 ms, concurrency: 1}
  keep_alive: {policy: fixed, timeout: 10 ms}
workload:
  arrivals: {rate: 30/s}
  requests: 1000
  services:
    job:
      cores: 14
      memory: 128 MB
      data_sets: {heap: 100 MB}
      data_touch_rate: 500000/s
      shared_line_rate: 500000/s
      steps: [{threads: {count: 14, steps: [{compute: {exponential: 20 ms}}]}}]
variants:
  each on one host: {platform.rack.policy: host_bound}
  DiNOS: {}
  DiNOS with random hosts: {platform.host_choice.policy: random}
  DiNOS over CXL: {hardware: {base: dinos-cxl}}
replications: 6
