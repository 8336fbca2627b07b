name: How many ResNet-50 replicas can share four GPUs?
base: kaas/offline
workload: {requests: 3000, warmup: 30%}
variants: {"etask, parallel handovers": null, "kaas, by locality": null}
sweep:
  workload.mix: null
  workload.services.resnet50.copies: [1, 2, 3, 4, 5, 8, 12, 16]
replications: 1
