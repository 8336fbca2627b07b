name: One PHP site with relaxed service cores
hardware: {base: os-services-host}
platform: {base: plain-vms}
workload: {base: php-site}
variants:
  credit: {}
  relaxed: {hardware.base: os-services}
replications: 1
