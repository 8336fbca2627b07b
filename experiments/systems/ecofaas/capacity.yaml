name: The load of each benchmark at which p99 reaches five times its unloaded latency
description: On one node. At capacity a function has a container on every node, so they run from the start.
base: ecofaas/poisson
hardware: {nodes: 1}
platform:
  keep_alive: {provisioned: 1}
workload: {arrivals: {rate: 20/s}, duration: null, requests: 2500, warmup: 30%}
variants: {mxfaas: null}
sweep:
  workload.arrivals.rate: null
  workload.mix: [WebServ, ImgProc, CNNServ, LRServ, RNNServ, VidProc, MLTrain, MLTune, DataAn, eBank, eBook, VidAn]
search: {goal: capacity}
slo: {p99: 5x}
