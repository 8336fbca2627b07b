name: A ray tracer beside omnetpp
hardware: {base: westmere}
workload: {base: ray-tracer}
variants:
  credit: {}
  regions:
    hardware:
      micro_scheduling: {enabled: true}
      access_bits: {enabled: true}
      regioning: {enabled: true}
      cache_assignment: {policy: unify}
replications: 1
