# What every pair of systems in docs/composition.md is run on. It has work for each kind of mechanism.
hardware:
  nodes: 2
  cores: 32
  memory: 64 GB
  topology: {sockets: 2}
  scheduler: {policy: queues}
  network: {enabled: true}
platform:
  keep_alive: {policy: always}
workload:
  arrivals: {process: bursty, rate: 400/s, burst_length: 10 ms}
  requests: 100
  warmup: 0 s
  defaults:
    memory: 4 MB
    memory_per_call: 10 kB
    inputs: 4
    data_sets: {index: 2 MB, rows: 1 MB}
  services:
    front:
      steps:
        - compute: {exponential: 300 us}
        - call: data
        - parallel: [[{call: model}], [{call: data}]]
        - write: {size: 4 kB, key: {name: row, count: 8}}
    data:
      steps:
        - read: {size: 4 kB, key: {name: row, count: 8}}
        - compute: {exponential: 1 ms}
        - branch: [{probability: 70%, steps: [{call: table}]}, {probability: 30%, steps: [{wait: 50 us}]}]
    table:
      steps: [{compute: 20 us}]
    model:
      steps:
        - read: {size: 4 kB, key: {name: weights}}
        - compute: 100 us
        - {offload: 500 us, gpu_kernel: {constants: 100 kB, inputs: 10 kB}}
        - {offload: 500 us, npu_design: {gemm: {m: 128, k: 128, n: 128}, columns: 1}}
