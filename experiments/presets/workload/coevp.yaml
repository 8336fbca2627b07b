# CoEVP: a simulation of 13 s that scales to ten cores (Pemberton, UC Berkeley 2022, §5.1.4.3).
# Each of the `requests` is one job.
arrivals: {process: batch}
services:
  coevp:
    kernel_lock_rate: 0/s  # it is compute-bound
    steps:
      - threads:
          count: 10  # published: §5.1.4.3, though §5.1.4.4 leaves only two of 14 cores idle
          rounds: 125  # fitted: wabashos-11, with 500 ms of loading
          steps: [{compute: 100 ms}]  # assumed: phases outlast OpenMP's spinning, so threads block
