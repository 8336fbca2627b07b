name: HardHarvest's mechanisms, added one by one to Harvest-Block
hardware: {base: hardharvest-software-block}
workload: {base: hardharvest-services, requests: 30000}
variants:
  harvest-block: {}
  scheduler: &scheduler {hardware.core_manager.enabled: true}
  queues: &queues {<<: *scheduler, hardware.sandbox_queues.enabled: true}
  context switch: &switch {<<: *queues, hardware.switch.policy: hardware}
  partitions: &ways {<<: *switch, hardware.harvest_ways.enabled: true}
  fast flush: &flush {<<: *ways, hardware.fast_flush.enabled: true}
  steered replacement: {<<: *flush, hardware.steered_replacement.enabled: true}
replications: 2
