# SmartOClock's baseline ScaleOut: virtual machines follow the tail latency (Stojkovic, UIUC 2025, §11.5.1).
base: ideal
keep_alive: {policy: latency_target}
router: {policy: least_loaded}  # assumed
sandbox: {cold_start: 60 s}  # assumed: §11.1 says up to a few minutes
