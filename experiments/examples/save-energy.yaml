name: How much energy can I save within my SLO?
description: An invented shop keeps a quarter of a server busy. Its cores slow down, sleep, or both. The watts are assumed.
hardware:
  base: server-40
  scheduler: {policy: fifo}    # EcoFaaS's pools have no time slices, so no variant has
  frequency: {enabled: true}
workload: {base: storefront, requests: 8000}
variants:
  3 GHz: {}
  2.1 GHz: {hardware.governor: {policy: fixed, frequency: 2.1 GHz}}
  1.2 GHz: {hardware.governor: {policy: fixed, frequency: 1.2 GHz}}
  on demand: {hardware.governor.policy: ondemand}
  sleep: {hardware.sleep.policy: timeout}
  2.1 GHz and sleep: {hardware.governor: {policy: fixed, frequency: 2.1 GHz}, hardware.sleep.policy: timeout}
  EcoFaaS:    # with a tenth of its published periods, since a run lasts four seconds
    platform.profiles.enabled: true
    platform.deadlines: {policy: least_energy, period: 500 ms}
    platform.frequency_pools.enabled: true
    platform.elastic_pools: {enabled: true, period: 200 ms}
slo: {p99: 20 ms}
replications: 3
