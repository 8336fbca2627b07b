# One thread that walks one large block at random; a request is 10,000 touches (Lee, Georgia Tech 2013, §4.3.3).
arrivals: {process: closed_loop, clients: 1, think: 1 ns}
duration: 30 s
warmup: 0
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  memlat:
    memory: 1 GiB
    data_sets: {block: 350 MiB}  # fitted: heteromem-06
    steps:
      - {compute: 0 s, data_touches: 10000}
