# A stand-in for bzip or page-rank, which slow memory hardly slows (Lee, Georgia Tech 2013, §4.4.2).
base: memory-bound
services:
  job:
    steps:
      - {compute: 20 ms, data_touches: 10000}  # assumed: 2 us of work for each
