# Four equidistant sockets of 24 cores, a Xeon Platinum 8260 with no SMT (Hunhoff, CU Boulder 2025, §6.2.3.1).
base: ideal
cores: 96
topology: {sockets: 4}
numa: {enabled: true}
