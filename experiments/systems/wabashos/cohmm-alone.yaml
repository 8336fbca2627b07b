name: CoHMM alone
hardware: {base: wabashos-host}
platform: {base: wabashos-credit}
workload: {base: cohmm}
replications: 1
