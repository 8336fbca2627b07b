name: freshen
source: E. Hunhoff, A Multilayer Approach Towards Optimizing Spatial and Temporal Computing Systems, PhD dissertation, CU Boulder, 2025, ch. 4
mechanisms: [freshen, connections]
composition:
  platform.sandbox_cache.enabled: true
claims:
  - id: freshen-01
    claim: Time saved by prefetching the largest file, at least
    published: 11
    unit: ms
    place: §4.4, Fig. 4.4
    role: fitted
    experiment: retrieval
    value: min(1000 * (no_reuse.services("10 MB").latency.mean_s - freshen.services("10 MB").latency.mean_s))
    quick: true
  - id: freshen-02
    claim: The same, at most
    published: 622
    unit: ms
    place: §4.4, Fig. 4.4
    role: fitted
    experiment: retrieval
    value: max(1000 * (no_reuse.services("10 MB").latency.mean_s - freshen.services("10 MB").latency.mean_s))
    quick: true
  - id: freshen-03
    claim: Upload time over a warmed connection, at its least gain among large files
    published: 0.488
    unit: ratio
    place: §4.4, Figs. 4.5-4.6
    role: predicted
    experiment: upload
    value: >-
      max((warmed.services("1 MB", "5 MB", "10 MB").latency.mean_s - 1.282)
      / (unwarmed.services("1 MB", "5 MB", "10 MB").latency.mean_s - 1.282))
    miss: >-
      On a LAN, slow start costs under a millisecond, so the published gain there must come from software that the
      source does not describe. It names neither the file nor the place.
    quick: true
  - id: freshen-04
    claim: Delay of a trigger by a direct invocation
    published: 60
    unit: ms
    place: Table 4.1
    role: fitted  # an input
    experiment: triggers
    value: 1000 * baseline.latency.p50_s
    at: {platform.triggers.kind: direct}
    quick: true
  - id: freshen-05
    claim: Delay of a trigger by Step Functions
    published: 64
    unit: ms
    place: Table 4.1
    role: fitted  # an input
    experiment: triggers
    value: 1000 * baseline.latency.p50_s
    at: {platform.triggers.kind: step_functions}
    quick: true
  - id: freshen-06
    claim: Delay of a trigger by SNS
    published: 253
    unit: ms
    place: Table 4.1
    role: fitted  # an input
    experiment: triggers
    value: 1000 * baseline.latency.p50_s
    at: {platform.triggers.kind: sns}
    quick: true
  - id: freshen-07
    claim: Delay of a trigger by an S3 bucket
    published: 1282
    unit: ms
    place: Table 4.1
    role: fitted  # an input
    experiment: triggers
    value: 1000 * baseline.latency.p50_s
    at: {platform.triggers.kind: s3}
    quick: true
  - id: freshen-08
    claim: Notice available in a chain of eight functions
    published: 5.6
    unit: s
    place: §4.2
    role: fitted  # its inputs are those of the arithmetic behind it
    experiment: notice
    value: max(baseline.services("f8").freshen.notice_s)
    quick: true
