# Each call takes its own frequency, and gives up its core while it is blocked (Stojkovic, UIUC 2025, §10.2).
base: ecofaas-powerctrl
oldest_first: {enabled: false}
core_allocation: {enabled: false}
call_frequency:
  calls_ahead: run
  change_time: 30 us  # assumed: the source comes to the cost of changes only after this comparison
