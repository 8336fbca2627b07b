name: Disaggregated OS services
source: M. Lee, Memory Region, PhD dissertation, Georgia Institute of Technology, 2013, ch. 3
shortened: 5,000 requests in a run of Apache, where the source has 40,000
mechanisms: [service_cores]
composition:
  hardware.load_balancer.policy: mark_timed
  hardware.accounting.policy: exact
  hardware.globalization.enabled: true
claims:
  - id: os-services-01
    claim: Throughput with kernel cores against credit, one rendering
    published: 0.5
    unit: ratio
    place: §3.5.1, Fig. 50a
    role: predicted
    experiment: php
    at: {workload.mix: php-1}
    value: kernel.throughput_rps / credit.throughput_rps
  - id: os-services-02
    claim: The same with 10, 50 and 100 renderings, mean
    published: 0.5
    unit: ratio
    place: §3.5.1, Fig. 50a
    role: predicted
    experiment: php
    at: {workload.mix: [php-10, php-50, php-100]}
    value: mean(kernel.throughput_rps / credit.throughput_rps)
  - id: os-services-03
    claim: The kernel cores' share of busy time, 10 kB files
    published: 60
    unit: percent
    place: §3.5.1, Fig. 46
    role: fitted
    experiment: static
    at: {workload.mix: static-10k}
    value: 100 * kernel.utilization.service_cores / 2 / kernel.utilization.cpu
    quick: true
  - id: os-services-04
    claim: Moves for each kernel call, mean over file sizes
    published: 2
    unit: ratio
    place: §3.5.1, Fig. 47
    role: fitted  # it follows from the rule
    experiment: static
    value: mean(kernel.regions.moves_per_s / kernel.kernel.calls_per_s)
    quick: true
  - id: os-services-05
    claim: Moves with file-system cores stay under 40,000 a second
    published: 40000
    unit: per second
    bound: at_most
    place: §3.5.2, Fig. 52
    role: fitted
    experiment: static
    cells: &php
      php_fs: {experiment: php, variant: fs}
      php_kernel: {experiment: php, variant: kernel}
    value: max(fs.regions.moves_per_s, php_fs.regions.moves_per_s)
  - id: os-services-06
    claim: Those moves against the kernel cores', top of the range
    published: 0.5
    unit: ratio
    place: §3.5.2, Fig. 52
    role: fitted
    experiment: static
    cells: *php
    value: max(fs.regions.moves_per_s / kernel.regions.moves_per_s, php_fs.regions.moves_per_s / php_kernel.regions.moves_per_s)
  - id: os-services-07
    claim: The same, bottom of the range
    published: 0.333
    unit: ratio
    place: §3.5.2, Fig. 52
    role: fitted
    experiment: static
    cells: *php
    value: min(fs.regions.moves_per_s / kernel.regions.moves_per_s, php_fs.regions.moves_per_s / php_kernel.regions.moves_per_s)
    miss: >-
      The calls were fitted on the 10 kB file. A 1,000 kB file is assumed to add only network calls, which gives
      this low; every other page gives 0.3 or more.
  - id: os-services-08
    claim: Share of CPU time in full slices under credit, 100 renderings
    published: 30
    unit: percent
    bound: at_least
    place: §3.4
    role: not modelled
    reason: >-
      What cuts the source's slices short is the interrupts of the network and its driver domain, which are left out.
      Four busy virtual CPUs on four cores would meet the bound trivially.
  - id: os-services-09
    claim: Throughput of MediaWiki, relaxed against credit
    published: 1.018
    unit: ratio
    place: §3.7.1, Table 4
    role: predicted
    experiment: site
    value: relaxed.throughput_rps / credit.throughput_rps
  - id: os-services-10
    claim: The same for WordPress
    published: 1.046
    unit: ratio
    place: §3.7.1, Table 4
    role: predicted
    experiment: site
    value: relaxed.throughput_rps / credit.throughput_rps
  - id: os-services-11
    claim: The same for XpressEngine
    published: 0.972
    unit: ratio
    place: §3.7.1, Table 4
    role: predicted
    experiment: site
    value: relaxed.throughput_rps / credit.throughput_rps
  - id: os-services-12
    claim: Memory that is tied to each of the four caches
    published: 12
    unit: MB
    place: §3.7.1, Fig. 56b
    role: fitted  # it is an input
    experiment: site
    value: relaxed.regions.local_mb / 4
    miss: One of the four data sets of 12 MB causes so many moves that it is made global.
  - id: os-services-13
    claim: Speed of SPEC in the consolidation, at best
    published: 1.05
    unit: ratio
    place: §3.7.2, Fig. 58a
    role: predicted
    experiment: consolidation
    value: >-
      max(relaxed.services("spec-1", "spec-2", "spec-3", "spec-4", "spec-5", "spec-6", "spec-7",
      "spec-8", "spec-9", "spec-10", "spec-11", "spec-12", "spec-13", "spec-14", "spec-15", "spec-16").data_sets.touches_per_s
      / credit.services("spec-1", "spec-2", "spec-3", "spec-4", "spec-5", "spec-6", "spec-7",
      "spec-8", "spec-9", "spec-10", "spec-11", "spec-12", "spec-13", "spec-14", "spec-15", "spec-16").data_sets.touches_per_s)
  - id: os-services-14
    claim: Moves in the consolidation, at their peak
    published: 10000
    unit: per second
    place: §3.7.2
    role: fitted
    experiment: consolidation
    value: relaxed.regions.moves_per_s
    miss: >-
      This is the mean once globalization has acted, and the site is slowed by waiting behind SPEC after its moves.
      The peak is the limit at which it acts.
