# A telephone exchange at 10 calls a second. A request sets a call up, and its two streams of voice go on
# after the reply (Lee, Georgia Tech 2013, §2.5.4).
arrivals: {rate: 10/s}  # published: §2.5.4
duration: 70 s
warmup: 20 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  asterisk:
    data_sets: {heap: 3 MiB}  # assumed: most of one cache
    steps:
      - compute: 7.765 ms  # fitted: regions-16
      - send: voice
      - send: voice
  voice:
    data_sets: {buffers: 256 KiB}  # assumed: a few packets for each stream
    steps:
      - repeat:
          times: 400  # published: 8 s of voice; §2.5.4
          steps:
            - wait: 20 ms  # assumed: the usual packet of G.711
            - compute: 20 us  # assumed: passing one packet on
