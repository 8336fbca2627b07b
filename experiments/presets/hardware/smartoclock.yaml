# SmartOClock's cluster: a rack of 28 overclockable EPYC 7763 servers, and 8 spare ones in another (Stojkovic,
# UIUC 2025, §11.5.1).
base: ideal
nodes: 36
cores: 64
core: {clock: 3.3 GHz, reference_clock: 3.3 GHz}
power: {node_idle: 150 W, core_active: 3.5 W}  # assumed: a package of 280 W
frequency:
  enabled: true
  min: 1.6 GHz  # assumed: §11.3 reports capping by 30 to 50%
  max: 4 GHz
  step: 100 MHz
  delay: 3 ms  # §11.4.4: "a few"
  static_power: 0%  # assumed: a busy core's power goes with the cube of its clock
power_cap:
  enabled: true
  nodes_per_rack: 28
  rack: 10472 W  # assumed: every core busy at turbo
