name: Batch jobs wholly in one kind of memory
variants:
  all fast: {hardware.base: heteromem-all-fast}
  M1: {hardware.base: heteromem-m1}
  M2: {hardware.base: heteromem-m2}
sweep:
  workload.base: [memory-bound, compute-bound]
replications: 1
