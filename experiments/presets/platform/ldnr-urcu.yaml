# A lock-free table such as urcu's, spread over all sockets (Hunhoff, CU Boulder 2025, §6.7.1.2).
base: ideal
structures: {policy: lock_free}
