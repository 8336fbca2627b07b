name: Should the kernel have cores of its own?
description: >-
  A web service on two sockets, a tenth of it kernel calls. Moving those to one socket leaves its cores nearly idle,
  which hurts as the load rises, until the host gives the separation up.
hardware:
  base: westmere
  kernel_calls: {enabled: true}
workload:
  arrivals: {rate: 1000/s}
  duration: 3 s
  warmup: 1 s
  services:
    web:
      steps: [{compute: {lognormal: {mean: 1 ms, cv: 0.5}}}]
variants:
  shared cores: {}
  kernel cores:
    hardware: &apart
      micro_scheduling: {enabled: true}
      service_cores: {enabled: true}
      load_balancer: {policy: mark_timed}
  with globalization:
    hardware: *apart
    hardware.globalization: {enabled: true, period: 200 ms}
sweep: {workload.load: [2, 5]}
replications: 2
