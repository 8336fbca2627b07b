name: Five ways to share a rack's power among requests to overclock
hardware: {base: smartoclock, nodes: 28, power_cap: {rack: 6880 W, period: 5 s}}  # fitted: smartoclock-14
workload: {base: smartoclock-rack}
variants:
  central: {platform.base: smartoclock-central}
  naiveoclock: {platform.base: naiveoclock}
  nofeedback: {platform.base: smartoclock-nofeedback}
  nowarning: {platform.base: smartoclock-nowarning}
  smartoclock: {platform.base: smartoclock}
platform:
  overclocking: {period: 5 s, window: 5 s, day: 4 h, weekend_days: 0}
  wear_budget: {enabled: false}
replications: 1
