name: Elastic fast memory against a fixed 256 MiB, as the store's data changes
hardware: {base: heteromem}
variants:
  static: {}
  elastic: {platform.elastic_memory.policy: latency}
sweep:
  workload.base: [memstore-j1, memstore-j2, memstore-j3, memstore-j4]
replications: 1
