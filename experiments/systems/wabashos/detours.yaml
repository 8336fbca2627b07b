name: Selfish Detour alone, under Linux and in a Rumprun cell on stock Xen
hardware: {base: wabashos-host}
workload: {base: selfish-detour}
variants:
  linux: {}
  stock xen: {platform: {base: wabashos-credit}, workload.services.detour.guest_kernel: unikernel}
replications: 1
