name: LD-NR
source: E. Hunhoff, A Multilayer Approach Towards Optimizing Spatial and Temporal Computing Systems, PhD dissertation, CU Boulder, 2025
shortened: 3 ms for each number of threads, where the source has phases of 6 s, and a table a thousandth the size
mechanisms: [replicated_structures, live_replicas, log_helping]
composition:
  workload.services.table.steps: [{structure: read}, {structure: write}]
claims:
  - id: ldnr-01
    claim: Throughput against NR, with 96 threads and four replicas
    published: 0.976
    unit: ratio
    place: §6.7.1.2, Fig. 6.8b
    role: fitted
    experiment: threads-96
    value: ldnr.throughput_rps / nr4.throughput_rps
    quick: true
  - id: ldnr-02
    claim: Throughput against urcu, with 96 threads
    published: 2.6
    unit: ratio
    place: §6.7.1.2, Fig. 6.8c
    role: fitted
    experiment: threads-96
    value: ldnr.throughput_rps / urcu.throughput_rps
  - id: ldnr-03
    claim: Memory against NR with the same replicas, which the model takes as given
    published: 1
    unit: ratio
    place: §6.1
    role: fitted
    experiment: threads-96
    value: ldnr.structures.memory_mb / nr4.structures.memory_mb
  - id: ldnr-04
    claim: Memory of four replicas against one, which the model takes as given
    published: 4
    unit: ratio
    place: §6.1, Fig. 6.3d
    role: fitted
    experiment: threads-96
    value: nr4.structures.memory_mb / nr1.structures.memory_mb
  - id: ldnr-05
    claim: The fastest number of replicas for 24 threads
    published: 1
    unit: count
    place: §6.2.3.2, Fig. 6.3a
    role: predicted
    experiment: threads-24
    value: &fastest >-
      1 + (nr2.throughput_rps > nr1.throughput_rps) * (nr2.throughput_rps >= nr4.throughput_rps)
      + 3 * (nr4.throughput_rps > nr1.throughput_rps) * (nr4.throughput_rps > nr2.throughput_rps)
    miss: &tie Spare replicas tie with the best number, so chance picks the winner. They cost no cache space or memory bandwidth here.
  - id: ldnr-06
    claim: The fastest number of replicas for 48 threads
    published: 2
    unit: count
    place: §6.2.3.2, Fig. 6.3a
    role: predicted
    experiment: threads-48
    value: *fastest
    miss: *tie
  - id: ldnr-07
    claim: The fastest number of replicas for 72 threads
    published: 4
    unit: count
    place: §6.2.3.2, Fig. 6.3a
    role: predicted
    experiment: threads-72
    value: *fastest
  - id: ldnr-08
    claim: Throughput of two replicas once one is idle and the log is full, the most over 48 to 96 threads
    published: 0
    unit: ops/s
    place: §6.2.3.4, Fig. 6.3f
    role: predicted
    experiment: idle-replica
    value: max(nr2_48.structures.operations_per_s, nr2_72.structures.operations_per_s, nr2_96.structures.operations_per_s)
  - id: ldnr-09
    claim: The same with four replicas
    published: 0
    unit: ops/s
    place: §6.2.3.4, Fig. 6.3f
    role: predicted
    experiment: idle-replica
    value: max(nr4_48.structures.operations_per_s, nr4_72.structures.operations_per_s, nr4_96.structures.operations_per_s)
  - id: ldnr-idle-drop
    claim: LD-NR's throughput with an idle replica over that with none, with 96 threads
    published: 1
    unit: ratio
    bound: at_most
    place: §6.7.1.3, Fig. 6.9
    role: predicted
    experiment: idle-replica
    cells: {busy: {experiment: threads-96, variant: ldnr}}
    value: ldnr_96.structures.operations_per_s / busy.structures.operations_per_s
