name: WabashOS
source: N. Pemberton, The Serverless Datacenter, PhD dissertation, UC Berkeley, 2022, §5.1
shortened: eight cells of CoHMM run 6 of its 60 epochs
mechanisms: [noise, shared_kernel, batch_scheduler, gang_scheduler]
composition:
  hardware.base: wabashos-host
  platform.base: wabashos-gang
  platform.virtual_cpus.count: 4
claims:
  - id: wabashos-01
    claim: Detours under Linux
    published: 1004
    unit: per second
    place: §5.1.3.2, Fig. 5.3a
    role: fitted
    experiment: detours
    value: linux.noise.detours_per_s
    quick: true
  - id: wabashos-02
    claim: Their mean length
    published: 5
    unit: us
    place: §5.1.3.2, Fig. 5.3a
    role: fitted  # an input
    experiment: detours
    value: 1000000 * linux.noise.detour_mean_s
    quick: true
  - id: wabashos-03
    claim: Their p99.9
    published: 6.13
    unit: us
    place: §5.1.3.2
    role: fitted
    experiment: detours
    value: 1000000 * linux.noise.detour_p999_s
    quick: true
  - id: wabashos-04
    claim: The same beside a kernel build
    published: 16.99
    unit: us
    place: §5.1.3.2, Fig. 5.3c
    role: fitted
    experiment: detours-loaded
    value: 1000000 * linux.noise.detour_p999_s
  - id: wabashos-05
    claim: Detours in Rumprun on stock Xen
    published: 238
    unit: per second
    place: §5.1.3.2, Fig. 5.3b
    role: fitted
    experiment: detours
    value: stock_xen.noise.detours_per_s
    quick: true
  - id: wabashos-06
    claim: Their mean length
    published: 2.15
    unit: us
    place: §5.1.3.2, Fig. 5.3b
    role: fitted
    experiment: detours
    value: 1000000 * stock_xen.noise.detour_mean_s
    quick: true
  - id: wabashos-07
    claim: Mean detour in Rumprun on dedicated cores, beside a kernel build
    published: 1.6
    unit: us
    place: §5.1.3.2, Fig. 5.3e
    role: fitted  # an input
    experiment: detours-loaded
    value: 1000000 * batch.noise.detour_mean_s
  - id: wabashos-08
    claim: Their tail, taken as p99.9
    published: 4.48
    unit: us
    place: §5.1.3.2, Fig. 5.3e
    role: fitted
    experiment: detours-loaded
    value: 1000000 * batch.noise.detour_p999_s
  - id: wabashos-09
    claim: Time lost to Linux's timer
    published: 0.5
    unit: percent
    place: §5.1.1
    role: fitted  # the product of two inputs
    experiment: detours
    value: 100 * linux.breakdown.mean.noise / linux.latency.mean_s
    quick: true
  - id: wabashos-10
    claim: Deadlines missed under Credit, the most over 2 and 4 cells
    published: 86
    unit: percent
    place: §5.1.4.4, Fig. 5.7
    role: predicted
    experiment: skew
    value: 100 * max(credit.threads.lagging_share)
    miss: The source gives no number of cells, and the share rises with it. Threads lag here only because their first placement leaves run queues uneven; Xen's accounting and migrations are not modelled.
  - id: wabashos-11
    claim: CoEVP alone
    published: 13
    unit: s
    place: §5.1.4.4
    role: fitted  # an input
    experiment: coevp
    value: credit.batch.makespan_s
    at: {workload.requests: 1}
  - id: wabashos-12
    claim: CoHMM alone
    published: 600
    unit: s
    place: §5.1.4.4
    role: fitted  # an input
    experiment: cohmm-alone
    value: baseline.batch.makespan_s
  - id: wabashos-gang-skew
    claim: Under Gang no deadline is missed, however many cells there are
    published: 0
    unit: percent
    place: §5.1.4.4, Fig. 5.7
    role: predicted
    experiment: skew
    value: 100 * max(gang.threads.lagging_share)
    bound: at_most
  - id: wabashos-coevp-credit
    claim: With eight cells of CoEVP, Credit's time is below Gang's
    published: 1
    unit: ratio
    place: §5.1.4.4, Fig. 5.8a
    role: predicted
    experiment: coevp
    value: credit.batch.makespan_s / gang.batch.makespan_s
    bound: at_most
    at: {workload.requests: 8}
  - id: wabashos-coevp-gang
    claim: With several cells of CoEVP, Gang's time is below Batch's
    published: 1
    unit: ratio
    place: §5.1.4.4, Fig. 5.8a
    role: fitted  # loading is modelled after the source's explanation of it
    experiment: coevp
    value: max(gang.batch.makespan_s / batch.batch.makespan_s)
    bound: at_most
    at: {workload.requests: [2, 4, 8]}
  - id: wabashos-cohmm-credit
    claim: With eight cells of CoHMM, Credit's time is below Gang's
    published: 1
    unit: ratio
    place: §5.1.4.4, Fig. 5.8b
    role: predicted
    experiment: cohmm
    value: credit.batch.makespan_s / gang.batch.makespan_s
    bound: at_most
