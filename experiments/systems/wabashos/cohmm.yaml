name: Eight cells of CoHMM, for a tenth of its epochs
hardware: {base: wabashos-host}
workload:
  base: cohmm
  requests: 8
  services:
    cohmm:
      steps: [{repeat: {times: 6, steps: [{threads: {count: 14, steps: [{compute: 9.5 s}]}}, {wait: 500 ms}]}}]
platform: {base: wabashos-credit}
variants:
  credit: {}
  batch: {platform: {base: wabashos-batch}}
  gang: {platform: {base: wabashos-gang}}
replications: 1
