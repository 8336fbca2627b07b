name: Each function with a frequency for each call, which keeps its core while it is blocked or gives it up
hardware: {base: ecofaas-cluster, nodes: 1}
platform:
  base: ecofaas-run-to-completion
  keep_alive: {policy: always}
  deadlines: {target: 5x}  # published: §10.2
workload: {base: ecofaas-benchmarks, duration: null, requests: 2500, warmup: 20%}
variants:
  run-to-completion: {}
  switch-on-idle: {platform.base: ecofaas-switch-on-idle}
sweep:
  workload.load: [0.25, 0.5, 0.7]  # assumed: shares of the most that run-to-completion serves at 3 GHz
  workload:
    - {mix: WebServ, arrivals: {rate: 769/s}}
    - {mix: ImgProc, arrivals: {rate: 198/s}}
    - {mix: CNNServ, arrivals: {rate: 80/s}}
    - {mix: LRServ, arrivals: {rate: 1111/s}}
    - {mix: RNNServ, arrivals: {rate: 132/s}}
    - {mix: VidProc, arrivals: {rate: 20/s}}
    - {mix: MLTrain, arrivals: {rate: 20/s}}
replications: 1
