# Writes all of its pages, commits once, and waits to be interrupted (Pemberton, UC Berkeley 2022, §4.3.3.1).
arrivals: {process: batch}
services:
  job:
    memory: 4 KiB
    steps:
      - {compute: 1 ms, page_writes: 1000000, write_pattern: scan}
      - commit: always
      - wait: 1 min
