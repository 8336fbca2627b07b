name: The cost of moves, scans and regioning, with data that fits one cache
hardware: {base: clovertown}
workload:
  base: memlat
  duration: 3.5 s
  services:
    memlat:
      data_sets: {a: 1 MiB, b: 1 MiB}
      data_caches: {a: 0, b: 1}
      steps: [{compute: 0 s, data_touches: 27000}]  # 700 visits a second
variants:
  confined: {workload.services.memlat.pinned_cache: 0}
  regions: {hardware.base: regions}
  rewritten tables: {hardware.base: regions, hardware.micro_scheduling.per_cache_tables: false}
  thousand moves:
    hardware.micro_scheduling.enabled: true
    workload.services.memlat.steps.0.data_touches: 18926
  thousand on Westmere:
    hardware: {base: westmere, micro_scheduling: {enabled: true}}
    workload.services.memlat.steps.0.data_touches: 66243
replications: 1
