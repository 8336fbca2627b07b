name: Can functions run slower, and still meet their targets?
description: Each request may take five times its unloaded latency. Calls set their own clock, or go to pools of cores.
hardware: {base: ecofaas-cluster, nodes: 3}
platform:
  base: mxfaas
  profiles: {enabled: true}
  deadlines: {policy: proportional, target: 5x}  # at full speed, they only count the misses
workload: {base: ecofaas-benchmarks, arrivals: {rate: 100/s}, duration: 70 s, warmup: 25 s}
variants:
  Full speed: {}
  PowerCtrl: {platform.base: ecofaas-powerctrl}
  EcoFaaS: {platform.base: ecofaas-history, platform.deadlines.policy: least_energy}
replications: 3
