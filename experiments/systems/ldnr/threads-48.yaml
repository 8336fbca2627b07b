name: A hash map under 48 threads
# Work fills one socket after another, so a machine is cut down where threads are balanced over replicas.
hardware: {base: numa-96}
platform: {base: nr}
workload:
  base: hashmap
  arrivals: {clients: 48}
  services: {map: {structure_size: 1.072 MB}}  # so that the clones end within the warm-up
variants:
  nr1:
    platform.structures.replicas: 1
  nr2:
    hardware: {cores: 48, topology: {sockets: 2}}
    platform.structures.replicas: 2
  nr4:
    hardware.cores: 48
    platform.structures.replicas: 4
  ldnr: {platform: {base: ldnr}}
  urcu: {platform: {base: ldnr-urcu}}
  one lock: {platform: {base: ldnr-one-lock}}
replications: 1
