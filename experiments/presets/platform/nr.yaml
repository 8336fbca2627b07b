# Node Replication: a fixed copy of each sandbox's structure in every socket (Hunhoff, CU Boulder 2025, §6.2.1).
# The source's nr1 and nr2 set `structures.replicas`.
base: ideal
structures: {policy: log}
