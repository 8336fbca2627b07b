# SmartOClock's 14 independent SocialNet instances (Stojkovic, UIUC 2025, §11.5.1). The source gives no rate or
# latency, so all are assumed. A virtual machine saturates at 200 requests/s; between spikes, the three classes
# run at 30%, 50% and 70% of that.
arrivals:
  process: bursty
  rate: 1428/s
  burst_factor: 1.3  # fitted: smartoclock-01
  burst_length: 5 min  # twice an hour, as for two of the three services in §11.1
  burst_share: 16.67%
  burst_timing: regular
  peaks: staggered
duration: 61 min
warmup: 1 min
mix: {low: 300, medium: 500, high: 560}
defaults:
  cores: 8
  memory: 32 GB
  tail_limit: 200 ms  # five times the unloaded latency, as in the source
services:  # a request stands for eight services in turn, each of 5 ms with a cv of 1
  low: {copies: 5, steps: &request [{compute: {lognormal: {mean: 40 ms, cv: 0.354}}}]}
  medium: {copies: 5, steps: *request}
  high: {copies: 4, steps: *request}
