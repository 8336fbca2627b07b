# The store with a steady 384 MiB of data. A stand-in for the cluster job J4,
# which the source shows only as a figure (Lee, Georgia Tech 2013, Fig. 69).
base: memstore-j1
services:
  memstore:
    data_phases: [{lasts: 60 s, sets: [a, b, c, d, e, f]}]  # fitted: heteromem-17
