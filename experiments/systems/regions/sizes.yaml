name: Two regions on two caches against one, by their size
hardware: {base: clovertown}
workload: {base: memlat, duration: 0.7 s}
variants:
  confined: {workload.services.memlat.pinned_cache: 0}
  unified:
    hardware.micro_scheduling.enabled: true
    workload.services.memlat.data_caches: {a: 0, b: 1}
sweep:
  workload.services.memlat.data_sets:
    - {a: 1 MB, b: 1 MB}
    - {a: 1.2 MB, b: 1.2 MB}
    - {a: 1.4 MB, b: 1.4 MB}
    - {a: 1.6 MB, b: 1.6 MB}
    - {a: 1.8 MB, b: 1.8 MB}
    - {a: 2 MB, b: 2 MB}
    - {a: 2.2 MB, b: 2.2 MB}
    - {a: 2.4 MB, b: 2.4 MB}
    - {a: 3 MB, b: 3 MB}
    - {a: 4.2 MB, b: 4.2 MB}
    - {a: 6 MB, b: 6 MB}
    - {a: 8.4 MB, b: 8.4 MB}
replications: 1
