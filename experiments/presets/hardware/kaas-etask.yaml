# KaaS's baseline: eTasks whose GPUs change hands one at a time.
base: kaas-etask-parallel
gpu:
  concurrent_handovers: 1  # fitted: kaas-01 and kaas-03, which handovers in parallel cannot give
