name: The threads of one replica pause
# The threads are background work, and the one request that counts marks the window: from 20 to 64 ms.
hardware: {base: numa-96}
platform: {base: nr}
workload:
  arrivals: {process: constant, rate: 50/s}
  duration: 30 ms
  warmup: 15 ms
  services:
    window: {steps: [{wait: 44 ms}]}
variants:
  nr2 48:
    hardware: {cores: 48, topology: {sockets: 2}}
    workload.background.map.steps:
      - parallel:
          - - threads: {count: 24, steps: [{structure: read}, {compute: 1 s}]}
          - - threads:
                count: 24
                steps: &operations
                    - repeat:
                        times: 1000000
                        steps:
                          - branch:
                              - {probability: 90%, steps: [{structure: read}]}
                              - {probability: 10%, steps: [{structure: write}]}
  nr2 72:
    hardware: {cores: 72, topology: {sockets: 2}}
    workload.background.map.steps:
      - parallel:
          - - threads: {count: 36, steps: [{structure: read}, {compute: 1 s}]}
          - - threads:
                count: 36
                steps: *operations
  nr2 96:
    hardware: {cores: 96, topology: {sockets: 2}}
    workload.background.map.steps:
      - parallel:
          - - threads: {count: 48, steps: [{structure: read}, {compute: 1 s}]}
          - - threads:
                count: 48
                steps: *operations
  nr4 48:
    hardware: {cores: 48, topology: {sockets: 4}}
    workload.background.map.steps:
      - parallel:
          - - threads: {count: 12, steps: [{structure: read}, {compute: 1 s}]}
          - - threads:
                count: 36
                steps: *operations
  nr4 72:
    hardware: {cores: 72, topology: {sockets: 4}}
    workload.background.map.steps:
      - parallel:
          - - threads: {count: 18, steps: [{structure: read}, {compute: 1 s}]}
          - - threads:
                count: 54
                steps: *operations
  nr4 96:
    hardware: {cores: 96, topology: {sockets: 4}}
    workload.background.map.steps:
      - parallel:
          - - threads: {count: 24, steps: [{structure: read}, {compute: 1 s}]}
          - - threads:
                count: 72
                steps: *operations
  ldnr 96:
    hardware: {cores: 96, topology: {sockets: 4}}
    platform: {base: ldnr, structures: {replicas: 4}}
    workload.background.map.steps:
      - parallel:
          - - threads: {count: 24, steps: [{structure: read}, {compute: 1 s}]}
          - - threads:
                count: 72
                steps: *operations
replications: 1
