name: "DiNOS: gets from one memcached of 72 cores over three hosts"
hardware: {base: dinos-rack}
platform: {base: dinos}
workload: {base: memcached, warmup: 0}
