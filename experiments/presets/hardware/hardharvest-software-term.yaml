# Harvest-Term, after SmartHarvest: a hypervisor lends the cores that an agent expects no call to occupy.
base: hardharvest-noharvest
lending:
  enabled: true
  trigger: term
  predictor: peak  # fitted: hh-01; the source does not describe its predictor
  window: 250 us  # fitted: hh-11
  check_every: 0 s  # fitted: hh-01
