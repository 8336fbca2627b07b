# SmartOClock's baseline NoFeedback: each node keeps to its predicted budget.
base: naiveoclock
overclock_admission: {policy: predicted}
wear_budget: {enabled: true}
