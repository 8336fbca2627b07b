# Genome assembly with points to commit at: it builds a hash table and probes it (Pemberton, UC Berkeley 2022, §4.3.3.3).
arrivals: {process: batch}
services:
  gen:
    memory: 110 MiB  # assumed: a tenth more than the table
    recoverable_memory: 100 MiB  # assumed: the size of the source's data set
    steps:
      - {compute: 1 s, page_writes: 25600, write_pattern: scan}  # assumed: the build writes every page
      - commit: if_due
      - repeat:
          times: 800  # published: 8 million probes, and at most a commit for each 10,000
          steps:
            - {compute: 10 ms, page_writes: 10000}  # assumed: 1 us and one write to any page for each probe
            - commit: if_due
