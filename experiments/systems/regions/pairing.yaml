name: Two large and two small processes, paired badly or by the balancer
hardware: {base: clovertown}
workload: {base: memlat-pairing}
variants:
  bad pairing:
    workload.background:
      large-1: {pinned_cache: 0}
      large-2: {pinned_cache: 0}
      small-1: {pinned_cache: 1}
      small-2: {pinned_cache: 1}
  balanced: {hardware.base: regions, hardware.cache_assignment.policy: balance}
replications: 1
