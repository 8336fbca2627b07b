# Node Replication with a timer that brings idle replicas up to date (Hunhoff, CU Boulder 2025, §6.2.3.4).
base: nr
structures:
  catch_up_every: 10 ms  # assumed: a kernel tick
