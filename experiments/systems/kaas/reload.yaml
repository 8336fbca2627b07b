name: What does BERT pay on a GPU that has not run it?
hardware: {base: kaas-etask}
workload:
  base: kaas-functions
  mix: bert
  arrivals: {process: closed_loop, clients: 1, rate: null}
  services: {bert: {copies: 1}}
variants:
  etask: {workload.requests: 1, workload.warmup: 0}
  kaas: {hardware.base: kaas, workload.requests: 2, workload.warmup: 50%}  # Balance takes the second to another GPU
