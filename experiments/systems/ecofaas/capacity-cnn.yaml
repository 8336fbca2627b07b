name: The load of CNNServ at which p99 reaches five times its unloaded latency
description: At capacity it has a container on every node, so they run from the start.
base: ecofaas/poisson
hardware: {nodes: 5}
platform:
  keep_alive: {provisioned: 5}
workload: {mix: CNNServ, arrivals: {rate: 500/s}, duration: 24 s, warmup: 10 s}
sweep: null
search: {goal: capacity}
slo: {p99: 5x}
