# LD-NR: replicas follow the threads, and combiners help those that lag (Hunhoff, CU Boulder 2025, §6.3).
base: nr
structures: {replicas: 1}
live_replicas: {enabled: true}
log_helping: {enabled: true}
