# SmartOClock's baseline Central: an oracle grants exactly what fits the rack.
base: naiveoclock
overclock_admission: {policy: oracle}
wear_budget: {enabled: true}
