# A stand-in for MediaWiki, WordPress or XpressEngine, with MySQL and memcached in one virtual machine. Run it on the
# platform plain-vms (Lee, Georgia Tech 2013, §3.7.1).
arrivals: {process: closed_loop, clients: 40}  # assumed: as in §3.5
duration: 10 s
warmup: 6 s
defaults: {hot_bytes: 0, streamed_bytes: 0}
services:
  site:
    virtual_cpus: 16  # assumed: half of the cores
    data_sets: {cache: 12 MB, database: 12 MB, php-a: 12 MB, php-b: 12 MB}  # fitted: os-services-12
    steps:
      - repeat:
          times: 5  # assumed: 50 ms of PHP, 20 calls of memcached and 5 queries in all
          steps:
            - repeat:
                times: 2
                steps:
                  - {compute: 2.5 ms, data_set: php-a}
                  - {compute: 30 us, data_set: cache}
                  - {compute: 2.5 ms, data_set: php-b}
                  - {compute: 30 us, data_set: cache}
            - {compute: 500 us, data_set: database}
