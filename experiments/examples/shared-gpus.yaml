name: How many models can share four GPUs?
description: BERT replicas with a GPU each to themselves, or behind KaaS's shared executor, as there are more of them.
hardware: {base: kaas-etask-parallel, gpu_router: {margin: 2}}
workload: {base: kaas-functions, mix: bert, arrivals: {rate: 0.6/s}, requests: 5000}
variants:
  exclusive pools: {}
  shared executor: {hardware.base: kaas}
  routed by locality: {hardware.base: kaas, hardware.gpu_router.policy: locality}
sweep: {workload.services.bert.copies: [4, 8, 16]}
replications: 3
