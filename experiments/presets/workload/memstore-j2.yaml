# The store with 64 MiB of data and short peaks. A stand-in for the cluster job J2,
# which the source shows only as a figure (Lee, Georgia Tech 2013, Fig. 69).
base: memstore-j1
services:
  memstore:
    data_phases: [{lasts: 25 s, sets: [a]}, {lasts: 5 s, sets: [a, b]}]  # fitted: heteromem-15
