# KaaS's microbenchmark (Pemberton, UC Berkeley 2022, §5.2.4.2): three chained multiplies of 1024 × 1024 floats,
# each by a constant matrix, from one caller.
arrivals: {process: closed_loop, clients: 1}
requests: 40
services:
  multiply:
    steps:
      - compute: 1 ms  # fitted: kaas-07; one pass over the input
      - offload: 67 ms  # assumed: 16 multiply-adds per cycle on the reference core
        gpu_kernel:
          time: 460 us  # assumed: the 14 TFLOPS of a V100 at its peak
          constants: 12 MiB
          inputs: 4 MiB
          temporaries: 8 MiB
          outputs: 4 MiB
          launches: 3
