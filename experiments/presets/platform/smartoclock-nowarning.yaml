# SmartOClock's baseline NoWarning: nodes explore until their rack is capped.
base: smartoclock
budget_exploration: {warnings: false}
