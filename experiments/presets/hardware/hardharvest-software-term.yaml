# Harvest-Term, after SmartHarvest: a hypervisor lends the cores that an agent expects no call to occupy.
base: hardharvest-noharvest
lending: {enabled: true, trigger: term}
