name: How many requests do four GPUs serve as more functions share them?
hardware: {base: kaas-etask}
workload:
  base: kaas-functions
  arrivals: {process: closed_loop, clients: 64, rate: null}  # assumed: four requests outstanding for each of 16 clients
  requests: 4000
variants:
  etask: {}
  kaas: {hardware.base: kaas}
  etask, parallel handovers: {hardware.base: kaas-etask-parallel}
  kaas, by locality: {hardware.base: kaas, hardware.gpu_router.policy: locality}
sweep: {workload.mix: [resnet50, bert, cgemm, jacobi]}
replications: 3
