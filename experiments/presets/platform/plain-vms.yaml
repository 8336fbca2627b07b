# Each sandbox is a virtual machine that always runs, and whose guest costs nothing: for work whose times were
# measured inside one. Set `virtual_cpus.count`, or a service's own `virtual_cpus`.
keep_alive: {policy: always}
virtual_cpus:
  enabled: true
  ingress: 0 s
  switch: 0 s
  remote_wake: 0 s
  idle_spin: 0 s
  further_boot: 0 s
  resident_memory: 0 B
