# Kernel-as-a-Service: a shared executor on each GPU, its object cache, and Balance routing.
base: kaas-host
gpu_executor: {enabled: true}
gpu_cache: {enabled: true}
gpu_router: {policy: balance}
