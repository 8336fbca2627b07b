# EcoFaaS: each call runs in the slowest pool of cores that meets its deadline (Stojkovic, UIUC 2025, chapter 10).
# It keeps MXFaaS's shared containers, and its pools take the place of MXFaaS's ownership of cores.
# The hardware needs `frequency.enabled`.
base: mxfaas
oldest_first: {enabled: false}
core_allocation: {enabled: false}
core_affinity: {enabled: false}
router: {policy: warm_first}  # assumed: as under MXFaaS, a function spreads to further nodes only under load
profiles: {enabled: true}
input_aware: {enabled: true}
deadlines: {policy: least_energy}
frequency_pools: {enabled: true}
elastic_pools: {enabled: true}
slow_prewarming: {enabled: true}
