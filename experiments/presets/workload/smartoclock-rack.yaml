# A stand-in for SmartOClock's private rack traces, shaped after Stojkovic, UIUC 2025, §11.3; all of it is assumed.
# Each of 28 servers has five virtual machines, whose use follows a daily wave from 20% to 55% at a phase of its
# own. Four of them, with 44% of the cores, ask to be overclocked at the same hour of each day. Work comes in jobs
# of a minute. A day lasts 4 h; five days train the templates, and five are measured.
arrivals: {process: diurnal, rate: 11.2/s, period: 4 h, amplitude: 46.7%, peaks: staggered}
duration: 40 h
warmup: 20 h
mix: {asking: 28, regular: 36}
defaults: {replicas: 1, overclock_trigger: none}
services:
  asking: {copies: 112, cores: 7, overclock_schedule: [{at: 1 h, lasts: 1 h}], steps: [{compute: 1 min}]}
  regular: {copies: 28, cores: 36, steps: [{compute: 1 min}]}
