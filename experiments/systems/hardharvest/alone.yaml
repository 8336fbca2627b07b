name: One request at a time, which finds every core lent
hardware: {base: hardharvest-noharvest}
workload:
  base: hardharvest-services
  arrivals: {process: constant, rate: 30/s}
  requests: 1000
  background:
    batch: {steps: [{compute: 1 s}]}
variants:
  warm: {}
  cold:
    hardware.lending: {enabled: true, timing: at_once, reassign: 0 s, context: 0 s, flush: 0 s}
  harvested:
    hardware.lending: {enabled: true, timing: at_once}
replications: 2
