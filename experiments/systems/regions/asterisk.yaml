name: A telephone exchange beside four busy threads
hardware: {base: clovertown}
workload:
  base: asterisk
  background:
    spec:
      threads: 4  # assumed: one for each core
      data_sets: {a: 1 MiB, b: 1 MiB, c: 1 MiB, d: 1 MiB, e: 1 MiB, f: 1 MiB}  # assumed: as in spec-regions
      data_touch_rate: 2500000/s  # assumed: as in spec-regions
      steps: [{compute: 1 h}]
variants:
  credit: {}
  alone: {workload.background: null}
  preferred: {hardware.base: regions, hardware.cache_assignment: {policy: prefer, preferred: asterisk}}
replications: 1
