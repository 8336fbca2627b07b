# Harvest-Block: as Harvest-Term, and the cores of blocked calls are lent too.
base: hardharvest-software-term
lending: {trigger: block}
