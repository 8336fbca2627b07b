name: What does the first request of a GPU function cost?
hardware: {base: kaas-etask, gpu: {count: 1}}
workload: {base: kaas-matrices}
variants:
  etask warm: {}
  etask cold: {workload.requests: 1, workload.warmup: 0}
  kaas warm: {hardware.base: kaas}
  kaas cold: {hardware.base: kaas, workload.requests: 1, workload.warmup: 0}
