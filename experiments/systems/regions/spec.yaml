name: A program with many regions, on one cache or two
hardware: {base: clovertown}
workload: {base: spec-regions}
variants:
  credit: {}
  regions: {hardware.base: regions}
replications: 1
