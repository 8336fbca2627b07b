name: How much energy can I save within my SLO?
description: An invented shop keeps a quarter of a server busy. Its cores slow down, sleep, or both. The watts are assumed.
hardware: {base: server-40, frequency: {enabled: true}}
workload: {base: storefront, requests: 8000}
variants:
  3 GHz: {}
  2.1 GHz: {hardware.governor: {policy: fixed, frequency: 2.1 GHz}}
  1.2 GHz: {hardware.governor: {policy: fixed, frequency: 1.2 GHz}}
  on demand: {hardware.governor.policy: ondemand}
  sleep: {hardware.sleep.policy: timeout}
  2.1 GHz and sleep: {hardware.governor: {policy: fixed, frequency: 2.1 GHz}, hardware.sleep.policy: timeout}
slo: {p99: 20 ms}
replications: 3
