# One Linux over all sockets: one page table, and no controller (Hunhoff, CU Boulder 2025, §6.7.2.1).
base: ideal
rack: {policy: rack_wide}
