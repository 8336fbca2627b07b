# WabashOS's baseline of stock Xen: a cell for each job, whose virtual CPUs the hardware's scheduler takes one by
# one, as Credit does on wabashos-host (Pemberton, UC Berkeley 2022, §5.1.4). A cell loads, runs its job and ends.
base: plain-vms
virtual_cpus: {count: 14}  # published: a socket, §5.1.4.3
workflow_sandbox: {enabled: true}  # a job's cell holds all that it calls
sandbox:
  concurrency: 1
  cold_start: 500 ms  # assumed: loading a cell, which takes none of its cores
keep_alive: {policy: fixed, timeout: 0 s}
