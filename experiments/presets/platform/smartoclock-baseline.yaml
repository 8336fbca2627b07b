# SmartOClock's Baseline: a service keeps its `min_replicas`, at turbo.
base: smartoclock-scaleout
keep_alive: {scale_out_replicas: 0}
