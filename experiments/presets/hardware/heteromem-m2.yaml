# A Xeon X5650 with all data in the slower memory M2, and no migration (Lee, Georgia Tech 2013, Table 7).
base: heteromem-m1
memory_tiers:
  latency_ratio: 5.2  # published: Table 7
  slow_bandwidth: 2.4 GB/s  # derived: 0.2 of the fast tier's, Table 7
