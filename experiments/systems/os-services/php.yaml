name: Rendered pages with kernel cores or file-system cores
hardware: {base: os-services-credit}
platform: {base: plain-vms}
workload: {base: apache}
variants:
  credit: {}
  kernel: {hardware.base: os-services-strict}
  fs: {hardware.base: os-services-strict, hardware.service_cores.layout: fs}
sweep: {workload.mix: [php-1, php-10, php-50, php-100]}
replications: 1
