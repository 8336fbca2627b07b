# Uniform gets from 64 GiB, by one thread on each core (Hunhoff, CU Boulder 2025, §6.7.2).
arrivals: {process: closed_loop, clients: 72}
requests: 30000
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  memcached:
    cores: 72
    memory: 64 GiB
    data_sets: {heap: 64 GiB}
    steps:
      - compute: 300 ns  # fitted: dinos-01 and dinos-02
        shared_lines: 4  # fitted: likewise
        data_touches: 3  # assumed: the bucket, the item and its value
