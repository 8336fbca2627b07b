# The cluster on which EcoFaaS was measured: five Haswell servers of 20 cores (Stojkovic, UIUC 2025, §10.6).
nodes: 5
cores: 20
memory: 160 GB
switch: {policy: software}
network: {enabled: true}
frequency: {enabled: true, min: 1.2 GHz, step: 300 MHz}
power:
  node_idle: 40 W  # assumed: the uncore and memory of two sockets
  core_idle: 1.2 W  # assumed: 30% of a busy core, in a shallow sleep
  core_active: 2.8 W  # assumed: 4 W in all, for a package of ten cores and 105 W
