name: "OS services: Apache's 10 kB file on two kernel cores and two user cores, with 24 moves a request"
hardware: {base: os-services-strict}
platform: {base: plain-vms}
workload: {base: apache, warmup: 0}
