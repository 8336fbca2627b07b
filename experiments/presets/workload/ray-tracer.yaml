# A parallel ray tracer that reuses no data, beside four copies of omnetpp; a request is one frame
# (Lee, Georgia Tech 2013, §2.5.6).
arrivals: {process: closed_loop, clients: 1}
duration: 15 s
warmup: 8 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  tracer:
    data_sets: {scene: 4 GiB}  # assumed: too much to be used again
    data_pattern: scan
    steps:
      - parallel: [&rays [{compute: 100 ms}], *rays, *rays, *rays, *rays, *rays]  # assumed: one socket's threads
background:
  omnetpp-1: &omnetpp
    data_sets: {heap: 10 MB}  # published: §4.4.2
    steps: [{compute: 1 s}]
  omnetpp-2: *omnetpp
  omnetpp-3: *omnetpp
  omnetpp-4: *omnetpp
