# One copy of each sandbox's structure behind a reader-writer lock (Hunhoff, CU Boulder 2025, §6.7.1.2).
base: ideal
structures: {policy: lock}
