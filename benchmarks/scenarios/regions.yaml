name: "Regions: eight services with three data sets each, on two sockets with all five mechanisms"
hardware:
  base: regions
  cores: 16
  topology: {sockets: 2, caches_per_socket: 1}
  access_bits: {period: 10 ms}
  regioning: {period: 100 ms}
workload:
  arrivals: {rate: 8000/s}
  warmup: 0
  services:
    api:
      copies: 8
      data_sets: {index: 8 MiB, rows: 8 MiB, sessions: 2 MiB}
      data_visit: 200 us
      steps: [{compute: {exponential: 500 us}}]
