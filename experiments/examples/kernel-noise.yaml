name: What does kernel noise do to the tail of a fan-out?
description: A search asks one leaf or 32 for 20 µs of work each, beside a build, under one Linux or in virtual machines.
hardware: {base: wabashos-host, nodes: 4, cores: 24, switch: {policy: none, cost: null}}
platform: {base: ideal}
workload:
  arrivals: {process: closed_loop, clients: 1, think: {exponential: 50 us}}  # so no search queues behind another
  requests: 2500
  services:
    one: {virtual_cpus: 1, steps: [{call: leaf}]}
    many: {virtual_cpus: 1, steps: [{threads: {count: 32, steps: [{call: leaf}]}}]}
    leaf: {virtual_cpus: 8, steps: [{compute: 20 us}]}
  background:
    build: {threads: 32, virtual_cpus: 8, steps: [{compute: 1 s}]}
variants:
  Linux: {}
  Linux guests: {platform: {base: plain-vms}}
  unikernels on their own cores:
    platform: {base: plain-vms, cells: {policy: batch}}
    workload.defaults.guest_kernel: unikernel
    workload.background.build.guest_kernel: linux
sweep: {workload.mix: [one, many]}
replications: 3
