# The rack that DiNOS was measured on: three hosts of 24 cores, each a socket of one server. The fourth, which
# has the controller, is left out (Hunhoff, CU Boulder 2025, §6.7.2).
base: numa-96
cores: 72
memory: 192 GiB  # assumed: the source does not give it
topology: {sockets: 3}
warmth:
  enabled: true
  llc:
    size: 1525 KiB  # assumed: 35.75 MiB for 24 cores
    miss: 90 ns  # assumed: as `numa.local_miss`
  l2: {enabled: false}
  tlb: {enabled: false}
  btb: {enabled: false}
  predictor: {enabled: false}
data_sets:
  enabled: true
  hit: 0 s  # assumed: a step's compute holds its hits
