# The store with a steady 64 MiB of data. A stand-in for the cluster job J1,
# which the source shows only as a figure (Lee, Georgia Tech 2013, Fig. 69).
arrivals: {process: closed_loop, clients: 1}
duration: 150 s
warmup: 30 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  memstore:
    memory: 1 GiB
    tail_limit: 17 ms  # assumed: 20% over a request in fast memory
    data_sets: {a: 64 MiB, b: 64 MiB, c: 64 MiB, d: 64 MiB, e: 64 MiB, f: 64 MiB}
    data_visit: 400 us
    data_phases: [{lasts: 60 s, sets: [a]}]  # fitted: heteromem-14
    steps:
      - compute: 960 us  # assumed: 100 ns a lookup
        data_touches: 96000  # fitted: heteromem-09
