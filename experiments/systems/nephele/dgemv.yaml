name: DGEMV with a commit after each iteration, and fewer and fewer crashes
hardware: {base: ideal}
platform:
  failures: {enabled: true}
workload: {base: nephele-dgemv}
variants:
  manual: {platform.base: nephele-manual}
  nephele: {platform.base: nephele}
sweep: {platform.failures.crash_rate: [2/s, 1/s, 0.1/s]}  # the source's come at fixed intervals
replications: 10
