# HardHarvest-Term: as HardHarvest, but an idle core is kept for each call that is blocked.
base: hardharvest
lending: {trigger: term}
