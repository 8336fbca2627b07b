name: More and more cells of CoEVP
hardware: {base: wabashos-host}
workload: {base: coevp}
platform: {base: wabashos-credit}
variants:
  credit: {}
  batch: {platform: {base: wabashos-batch}}
  gang: {platform: {base: wabashos-gang}}
sweep: {workload.requests: [1, 2, 4, 8]}
replications: 1
