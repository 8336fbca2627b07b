# One thread that alternates between two equal data sets; a request is one visit (Lee, Georgia Tech 2013, §2.3.1).
arrivals: {process: closed_loop, clients: 1, think: 1 ns}
duration: 1.5 s
warmup: 0.5 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  memlat:
    data_sets: {a: 4 MiB, b: 4 MiB}
    data_pattern: uniform  # assumed: the source says only that the walk is random
    data_visit: 1 h
    steps:
      - {compute: 0 s, data_touches: 8192}
