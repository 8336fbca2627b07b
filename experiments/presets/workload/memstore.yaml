# A store like memcached that only memory holds back; a request is 9,600 lookups (Lee, Georgia Tech 2013, §4.4.2).
arrivals: {process: closed_loop, clients: 1}
duration: 40 s
warmup: 0
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  memstore:
    memory: 1 GiB
    data_sets: {items: 448 MiB}  # assumed: what the last state holds
    steps:
      - compute: 960 us  # assumed: 100 ns a lookup
        data_touches: 96000  # fitted: heteromem-09
