name: "HardHarvest: eight services lend their 32 cores to batch work whenever they idle"
hardware: {base: hardharvest}
workload: {base: hardharvest-services, warmup: 0}
