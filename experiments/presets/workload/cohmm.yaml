# CoHMM: a simulation of 10 min that fills 14 cores but for its use of Redis (Pemberton, UC Berkeley 2022, §5.1.4.3).
# Each of the `requests` is one job.
arrivals: {process: batch}
services:
  cohmm:
    kernel_lock_rate: 0/s
    steps:
      - repeat:
          times: 60  # fitted: wabashos-12
          steps:
            - threads: {count: 14, steps: [{compute: 9.5 s}]}
            - wait: 500 ms  # assumed: the source has the pauses only in a figure
