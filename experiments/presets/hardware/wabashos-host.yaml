# One socket of a Xeon E5-2697 v3, with kernel noise and kernel locks (Pemberton, UC Berkeley 2022, Fig. 5.2).
# Under the platform `ideal` it is WabashOS's baseline of processes on one Linux kernel.
base: xen-credit
cores: 14
core: {clock: 2.6 GHz, reference_clock: 2.6 GHz}
noise: {enabled: true}
shared_kernel: {enabled: true}
switch:
  policy: software
  cost: 10 us  # assumed: a switch of virtual machines, and the refill of caches after it
