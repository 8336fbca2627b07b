# Four endless processes, two with large data and two with small (Lee, Georgia Tech 2013, §2.5.2).
# The requests do nothing but keep the run going.
arrivals: {process: constant, rate: 10/s}
duration: 12 s
warmup: 8 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  clock: {steps: [{wait: 1 ms}]}
background:
  large-1: &large
    data_sets: {heap: 4 MiB}  # published: §2.5.2
    steps: [{compute: 1 ns, data_touches: 1000000000}]
  large-2: *large
  small-1: &small
    data_sets: {heap: 16 KiB}  # published: §2.5.2
    steps: [{compute: 1 ns, data_touches: 1000000000}]
  small-2: *small
