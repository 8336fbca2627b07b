name: Reactive against proactive scale-out, with 75% of the wear budget that a free run uses
hardware: {base: smartoclock, nodes: 8, cores: 8, memory: 32 GB}  # a virtual machine has no other cores to move to
platform:
  base: smartoclock
  overclocking: {day: 2 h, weekend_days: 0}
workload: {base: smartoclock-socialnet, mix: high, arrivals: {rate: 588/s}, services: {low: null, medium: null}}
variants:
  free: {platform.wear_budget: {share: 100%, look_ahead: 0 s}}
  reactive: {platform.wear_budget: {share: 2%, look_ahead: 0 s}}
  proactive: {platform.wear_budget.share: 2%}
replications: 1
