# Products of a constant matrix and a vector, which is all the state (Pemberton, UC Berkeley 2022, §4.3.3.2).
arrivals: {process: batch}
services:
  dgemv:
    memory: 80 GB  # published: 100M x 100 doubles
    recoverable_memory: 4 KiB  # assumed: 100 elements and a counter, since the source calls the state very small
    steps:
      - repeat:
          times: 100  # published
          steps:
            - {compute: 100 ms, page_writes: 100}  # assumed: the source gives no time
            - commit: if_due
