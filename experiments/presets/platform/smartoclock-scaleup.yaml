# SmartOClock's baseline ScaleUp: only the clock follows the tail latency.
base: smartoclock-baseline
overclocking: {enabled: true}
