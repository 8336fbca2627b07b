name: A random walk in each kind of memory
workload: {base: memlat-block, duration: 1 s, warmup: 0.5 s}
variants:
  all fast: {hardware.base: heteromem-all-fast}
  M1: {hardware.base: heteromem-m1}
  M2: {hardware.base: heteromem-m2}
replications: 1
