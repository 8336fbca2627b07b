# Selfish Detour: one thread that only computes, so that all it loses is noise (Pemberton, UC Berkeley 2022, §5.1.3.2).
arrivals: {process: batch}
services:
  detour:
    virtual_cpus: 1
    kernel_lock_rate: 0/s
    steps: [{compute: 100 s}]  # assumed: the source gives no length
