# eTasks: a private worker for each function on each GPU of its pool. All GPUs can change hands at once.
base: kaas-host
gpu_router: {policy: exclusive_pools}
