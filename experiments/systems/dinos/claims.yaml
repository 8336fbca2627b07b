name: DiNOS
source: E. Hunhoff, A Multilayer Approach Towards Optimizing Spatial and Temporal Computing Systems, PhD dissertation, CU Boulder, 2025
shortened: 3,000 to 30,000 gets a run, where the source runs for seconds
mechanisms: [rack_wide_sandboxes, rack_controller, page_tables]
claims:
  - id: dinos-01
    claim: Throughput of policies with locality against those without, the least over pairs
    published: 1.38
    unit: ratio
    place: §6.7.2.3, Fig. 6.12
    role: fitted
    experiment: policies
    value: min(dcm_loc.throughput_rps, fill_current.throughput_rps) / max(dcm_cap.throughput_rps, random.throughput_rps, round_robin.throughput_rps)
  - id: dinos-02
    claim: The same, the most over pairs
    published: 1.53
    unit: ratio
    place: §6.7.2.3, Fig. 6.12
    role: fitted
    experiment: policies
    value: max(dcm_loc.throughput_rps, fill_current.throughput_rps) / min(dcm_cap.throughput_rps, random.throughput_rps, round_robin.throughput_rps)
  - id: dinos-03
    claim: Throughput against shards behind a gateway over UDS, on 72 cores; stated as an order of magnitude
    published: 10
    unit: ratio
    place: §6.7.2.1, Fig. 6.10
    role: predicted
    experiment: scaling
    value: dinos.throughput_rps / uds.throughput_rps
    quick: true
  - id: dinos-04
    claim: The same over TCP
    published: 10
    unit: ratio
    place: §6.7.2.1, Fig. 6.10
    role: predicted
    experiment: scaling
    value: dinos.throughput_rps / tcp.throughput_rps
