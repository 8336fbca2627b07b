name: EcoFaaS and its baselines at 25, 50 and 70% of the CPU
hardware: {base: ecofaas-cluster, nodes: 20}
platform:
  base: mxfaas
  deadlines: {target: 5x}  # published: §10.6
workload: {base: ecofaas-benchmarks, duration: 70 s, warmup: 30 s}
variants:
  mxfaas: {platform.deadlines: null}
  powerctrl: {platform.base: ecofaas-powerctrl}
  ecofaas: {platform.base: ecofaas}
sweep: {workload.arrivals.rate: [414/s, 827/s, 1158/s]}
replications: 1
