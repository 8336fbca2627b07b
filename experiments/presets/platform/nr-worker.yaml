# Node Replication with a dedicated worker for each replica (Hunhoff, CU Boulder 2025, §6.2.3.4).
# The workers' cores come on top of `hardware.cores`.
base: nr
structures: {catch_up_every: 0 s}
