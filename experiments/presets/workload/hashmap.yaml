# Threads that get and put uniform keys with no pause (Hunhoff, CU Boulder 2025, §6.2.3.1).
# Each request is one operation.
arrivals: {process: closed_loop, clients: 96}
duration: 4 ms
warmup: 1 ms
services:
  map:
    memory: 1.072 GB
    structure_size: 1.072 GB  # assumed: 67 million pairs of 16 B, with no slack
    steps:
      - branch:
          - {probability: 90%, steps: [{structure: read}]}
          - {probability: 10%, steps: [{structure: write}]}
