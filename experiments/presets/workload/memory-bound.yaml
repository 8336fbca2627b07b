# A stand-in for mcf or a key-value store; a request is 10,000 touches (Lee, Georgia Tech 2013, §4.4.2).
arrivals: {process: closed_loop, clients: 1}
duration: 2 s
warmup: 0.5 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  job:
    memory: 1 GiB
    data_sets: {heap: 200 MiB}  # published: mcf's working set, Fig. 71
    steps:
      - {compute: 200 us, data_touches: 10000}  # assumed: 20 ns of work for each
