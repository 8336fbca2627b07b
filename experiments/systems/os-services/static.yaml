name: Static files with kernel cores or file-system cores
hardware: {base: os-services-credit}
platform: {base: plain-vms}
workload: {base: apache}
variants:
  credit: {}
  kernel: {hardware.base: os-services-strict}
  fs: {hardware.base: os-services-strict, hardware.service_cores.layout: fs}
sweep: {workload.mix: [static-10k, static-100k, static-1000k]}
replications: 1
