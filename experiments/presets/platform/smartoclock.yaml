# SmartOClock (Stojkovic, UIUC 2025, ch. 11). The hardware needs levels above turbo and a cap for each rack, as
# the hardware preset of this name has.
base: smartoclock-nofeedback
budget_exploration: {enabled: true}
