# Xen's credit scheduler: a run queue for each core, long slices, and idle cores that steal.
scheduler:
  policy: round_robin
  time_slice: 30 ms  # published: Lee, Georgia Tech 2013, §3.4
  stealing: true
