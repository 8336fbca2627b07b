name: Selfish Detour beside a kernel build
hardware: {base: wabashos-host}
workload: {base: selfish-detour-loaded}
variants:
  linux: {}
  stock xen: {platform: {base: plain-vms}, workload.services.detour.guest_kernel: unikernel}
  batch: {platform: {base: plain-vms, cells: {policy: batch}}, workload.services.detour.guest_kernel: unikernel}
replications: 1
