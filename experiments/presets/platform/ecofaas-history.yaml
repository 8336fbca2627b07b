# EcoFaaS with no oracle: it predicts from a moving average of earlier calls (Stojkovic, UIUC 2025, §10.5.2).
base: ecofaas
input_aware: {enabled: false}
