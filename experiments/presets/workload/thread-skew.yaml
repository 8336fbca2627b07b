# Threads with equal work and no barrier, to see how far they drift apart (Pemberton, UC Berkeley 2022, §5.1.4.3).
# Each of the `requests` is one job.
arrivals: {process: batch}
services:
  skew:
    kernel_lock_rate: 0/s
    steps:
      - threads:
          count: 14
          rounds: 2000  # assumed: the 28,000 iterations are those of all threads
          barrier: none
          steps: [{compute: 100 ms}]
