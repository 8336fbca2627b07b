# The store with data that swings around 192 MiB. A stand-in for the cluster job J3,
# which the source shows only as a figure (Lee, Georgia Tech 2013, Fig. 69).
base: memstore-j1
services:
  memstore:
    data_phases: [{lasts: 30 s, sets: [a, b]}, {lasts: 30 s, sets: [a, b, c, d]}]  # fitted: heteromem-16
