name: One commit of more and more changed pages
hardware: {base: ideal}
workload: {base: nephele-pages}
variants:
  nephele: {platform.base: nephele, platform.recoverable_heap.share: 100%}
  blcr: {platform.base: nephele-blcr}
sweep: {workload.services.job.memory: [4 KiB, 40004 KiB]}  # 1 page and 10,001
replications: 1
