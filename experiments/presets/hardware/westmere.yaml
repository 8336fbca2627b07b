# Two Xeon X5660 under Xen's credit scheduler: six cores and a last-level cache of 12 MiB in each socket
# (Lee, Georgia Tech 2013, §2.5).
base: clovertown
cores: 12  # published: §2.5
core: {clock: 2.8 GHz, reference_clock: 2.8 GHz}
topology: {sockets: 2, caches_per_socket: 1}  # published: §2.5
warmth:
  llc:
    miss: 55 ns  # assumed: 70 ns to memory, less the hit
data_sets:
  hit: 15 ns  # assumed: usual for a third-level cache
micro_scheduling:
  move: 6.357 us  # published: §2.5.1
