# A Xeon X5650 whose memory is all fast: M0 (Lee, Georgia Tech 2013, Table 7).
base: heteromem-m1
memory_tiers: {fast_capacity: 12 GiB, placement: first_touch}
