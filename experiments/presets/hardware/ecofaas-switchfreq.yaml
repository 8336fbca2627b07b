# SwitchFreq: the same, but a sandbox sets that frequency again at each context switch (Stojkovic, UIUC 2025, §10.2).
base: ecofaas-constfreq
switch:
  cost: 15 ms  # derived: the middle of 10 to 20 ms
