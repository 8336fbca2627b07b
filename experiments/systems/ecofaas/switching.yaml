name: The throughput of each function with and without a change of frequency at each context switch
hardware: {base: ecofaas-constfreq, nodes: 1}
platform: {base: mxfaas, keep_alive: {policy: always}, core_allocation: {enabled: false}}
workload:
  base: ecofaas-benchmarks
  arrivals: {process: closed_loop, clients: 400, rate: null}
  duration: null
  requests: 4000
  warmup: 25%
variants:
  constfreq: {}
  switchfreq: {hardware.base: ecofaas-switchfreq}
sweep: {workload.mix: [WebServ, ImgProc, CNNServ, LRServ, RNNServ, VidProc, MLTrain]}
replications: 1
