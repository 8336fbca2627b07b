name: Two regions of 4 MiB on two caches against one, by the length of a visit
hardware: {base: clovertown}
workload: {base: memlat, duration: 1.5 s}
variants:
  confined: {workload.services.memlat.pinned_cache: 0}
  unified:
    hardware.micro_scheduling.enabled: true
    workload.services.memlat.data_caches: {a: 0, b: 1}
sweep:
  workload.services.memlat.steps.0.data_touches:
    [512, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576, 2097152]
replications: 1
