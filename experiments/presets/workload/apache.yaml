# Apache under 40 clients; `mix` chooses the page. Run it on the platform plain-vms (Lee, Georgia Tech 2013, §3.5).
arrivals: {process: closed_loop, clients: 40}  # published: §3.5
requests: 5000
mix: static-10k
defaults:
  virtual_cpus: 4  # published: §3.5
  data_sets: {heap: 1 MiB}  # assumed: a web server's own data fits a cache
  hot_bytes: 0
  streamed_bytes: 0
services:
  static-10k:
    payload: 10 kB
    steps:
      - compute: 160 us  # fitted: os-services-03
        kernel_calls: &calls
          fs: {calls: 4, time: 28 us}  # fitted: os-services-05 to os-services-07
          net: {calls: 6, time: 28 us}  # fitted: os-services-05 to os-services-07
          other: {calls: 2, time: 27.5 us}  # fitted: os-services-05 to os-services-07
  static-100k:
    payload: 100 kB
    steps:
      - {compute: 160 us, kernel_calls: *calls}
      - {compute: 0 s, kernel_calls: {net: {calls: 1, time: 40 us}}}  # assumed: one for each further 64 kB
  static-1000k:
    payload: 1000 kB
    steps:
      - {compute: 160 us, kernel_calls: *calls}
      - {compute: 0 s, kernel_calls: {net: {calls: 15, time: 40 us}}}  # assumed: one for each further 64 kB
  php-1:
    payload: 10 kB
    steps:
      - {compute: 160 us, kernel_calls: *calls}
      - {compute: 2 ms, kernel_calls: {}}  # assumed: 2 ms for each rendering
  php-10:
    payload: 10 kB
    steps:
      - {compute: 160 us, kernel_calls: *calls}
      - {compute: 20 ms, kernel_calls: {}}  # assumed: 2 ms for each rendering
  php-50:
    payload: 10 kB
    steps:
      - {compute: 160 us, kernel_calls: *calls}
      - {compute: 100 ms, kernel_calls: {}}  # assumed: 2 ms for each rendering
  php-100:
    payload: 10 kB
    steps:
      - {compute: 160 us, kernel_calls: *calls}
      - {compute: 200 ms, kernel_calls: {}}  # assumed: 2 ms for each rendering
