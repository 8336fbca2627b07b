# The same beside a ten-way build of a Linux kernel (Pemberton, UC Berkeley 2022, §5.1.3.2).
base: selfish-detour
background:
  build: {threads: 10, virtual_cpus: 10, steps: [{compute: 1 s}]}
