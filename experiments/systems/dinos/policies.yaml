name: Host choices for a memcached that fits one host
hardware: {base: dinos-rack}
platform: {base: dinos}
workload:
  base: memcached
  arrivals: {clients: 24}
  requests: 3000
  services:
    memcached:
      cores: 24
      memory: 16 MB
      data_sets: {heap: 16 MB}
      steps: [{compute: 300 ns, shared_lines: 4, data_touches: 0}]  # the data fits the cache
variants:
  dcm_cap: {platform: {base: dinos-dcm-cap}}
  random: {platform.host_choice.policy: random}
  round_robin: {platform.host_choice.policy: round_robin}
  dcm_loc: {platform: {base: dinos-dcm-loc}}
  fill_current: {platform.host_choice.policy: fill_current}
replications: 10
