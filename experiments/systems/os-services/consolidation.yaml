name: That site beside Asterisk and sixteen SPEC processes
hardware: {base: os-services-host}
platform: {base: plain-vms}
workload:
  base: php-site
  duration: 16 s
  warmup: 12 s
  background:
    asterisk:  # assumed: only its 160 streams of voice, so that the requests are the site's
      threads: 160
      data_sets: {heap: 3 MiB}
      steps: [{wait: {uniform: [19 ms, 21 ms]}}, {compute: 20 us}]
    spec-1: &spec
      data_sets: {a: 1 MiB, b: 1 MiB, c: 1 MiB, d: 1 MiB, e: 1 MiB, f: 1 MiB}  # assumed: as in spec-regions
      data_touch_rate: 2500000/s  # assumed: as in spec-regions
      kernel_share: 0%  # assumed: SPEC hardly calls the kernel
      steps: [{compute: 1 h}]
    spec-2: *spec
    spec-3: *spec
    spec-4: *spec
    spec-5: *spec
    spec-6: *spec
    spec-7: *spec
    spec-8: *spec
    spec-9: *spec
    spec-10: *spec
    spec-11: *spec
    spec-12: *spec
    spec-13: *spec
    spec-14: *spec
    spec-15: *spec
    spec-16: *spec
variants:
  credit: {}
  relaxed: {hardware.base: os-services}
replications: 1
