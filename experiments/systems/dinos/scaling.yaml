name: One memcached over three hosts, against three shards behind a gateway
hardware: {base: dinos-rack}
platform: {base: dinos}
workload: {base: memcached}
variants:
  dinos: {}
  linux: {platform: {base: dinos-linux}}
  nros: {platform: {base: nros}}
  uds: &shards
    hardware: {base: dinos-linux-uds}
    platform: {base: rack-host-bound, router: {policy: least_loaded}}
    workload.services.memcached: {replicas: 3, cores: 24, memory: 21.4 GiB, data_sets: {heap: 21.4 GiB}}
  tcp:
    <<: *shards
    hardware: {base: dinos-linux-tcp}
replications: 1
