name: Two functions alone at a fixed frequency
hardware:
  base: ecofaas-cluster
  nodes: 1
  frequency: {min: null, step: null, levels: [1.2 GHz, 2 GHz]}
  governor: {policy: fixed}
workload: {base: ecofaas-benchmarks, arrivals: {rate: 2/s}, duration: 100 s, warmup: 0}
sweep:
  workload.mix: [WebServ, CNNServ]
  hardware.governor.frequency: [1.2 GHz, 2 GHz, 3 GHz]
replications: 1
