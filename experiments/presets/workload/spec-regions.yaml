# A stand-in for a SPEC program with many regions, such as sphinx or namd; a request is 60 ms of its work
# (Lee, Georgia Tech 2013, §2.5.3).
arrivals: {process: closed_loop, clients: 1}
duration: 15 s
warmup: 10 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  spec:
    data_sets: {a: 1 MiB, b: 1 MiB, c: 1 MiB, d: 1 MiB, e: 1 MiB, f: 1 MiB}  # assumed: more than one cache, less than two
    data_touch_rate: 2500000/s  # assumed: about one in a thousand cycles
    steps:
      - compute: 60 ms
