# ConstFreq: EcoFaaS's cluster at a constant 2.5 GHz (Stojkovic, UIUC 2025, §10.2).
base: ecofaas-cluster
frequency: {min: 2.5 GHz}
governor: {policy: fixed, frequency: 2.5 GHz}
