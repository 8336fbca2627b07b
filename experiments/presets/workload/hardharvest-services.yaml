# One of HardHarvest's servers: the eight services of `social-network` with 4 cores each, beside endless batch
# work (Stojkovic, UIUC 2025, §4.5).
base: social-network
arrivals:
  process: poisson  # assumed: Alibaba's rates change every 30 s, and the source's runs are no longer
  rate: 5040/s  # assumed: 157.5 a second for each core, the middle of the published 65 to 250
requests: 100000  # published: §4.5
defaults:
  cores: 4  # published: Table 4.1
  speed: 1.6  # fitted: hh-10, which leaves 1.25 ms of work for a request
  hot_bytes: 256 KiB  # assumed: half of the L2 is enough (§4.3)
  hot_reuse: 384 us  # assumed: a call touches its footprint evenly over its work
background:
  batch:
    threads: 36  # published: a virtual CPU for each core, §4.4.1.5
    hot_bytes: 512 KiB  # assumed: a whole L2
    hot_reuse: 1 ms  # assumed: it is reused in each round
    private_share: 0%
    steps:
      - compute: 1 ms  # assumed: perfectly parallel work
