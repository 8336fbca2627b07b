name: Threads that drift apart, with more and more cells
hardware: {base: wabashos-host}
workload: {base: thread-skew}
platform: {base: wabashos-credit}
variants:
  credit: {}
  gang: {platform: {base: wabashos-gang}}
sweep: {workload.requests: [2, 4]}
replications: 1
