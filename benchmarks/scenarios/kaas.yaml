name: "KaaS: sixteen BERT replicas on four GPUs, whose caches evict"
hardware: {base: kaas}
workload: {base: kaas-functions, mix: bert, load: 2, warmup: 0}
