# Each call takes its own frequency, and keeps its core while it is blocked (Stojkovic, UIUC 2025, §10.2).
base: ecofaas-switch-on-idle
call_frequency: {calls_ahead: run_and_block, run_to_completion: true}
