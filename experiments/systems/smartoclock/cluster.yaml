name: SmartOClock against fixed, scaled-out and scaled-up virtual machines
hardware: {base: smartoclock, memory: 32 GB}
workload: {base: smartoclock-cluster}
variants:
  baseline: {platform.base: smartoclock-baseline}
  scaleout: {platform.base: smartoclock-scaleout}
  scaleup: {platform.base: smartoclock-scaleup}
  smartoclock: {platform.base: smartoclock}
replications: 3
