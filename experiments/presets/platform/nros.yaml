# NrOS over all sockets: a page table in each, and no controller (Hunhoff, CU Boulder 2025, §6.4.2.1).
base: dinos-linux
page_tables: {enabled: true, replicas: all}
