name: A random walk while its pages migrate
hardware: {base: heteromem, fast_quota: {size: 512 MiB}}
workload: {base: memlat-block}
variants:
  no migration:
    hardware: {access_bits: {enabled: false}, hot_pages: {enabled: false}, page_migration: {enabled: false}}
    workload: {warmup: 4.9 s, duration: 5.1 s}
  at 5 s: {workload: {warmup: 4.9 s, duration: 5.1 s}}
  from 20 s: {workload.warmup: 20 s}
  whole run: {}
replications: 1
