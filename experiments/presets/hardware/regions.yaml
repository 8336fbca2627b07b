# Region scheduling, with all its mechanisms, on the source's older machine (Lee, Georgia Tech 2013, ch. 2).
base: clovertown
micro_scheduling: {enabled: true}
access_bits: {enabled: true}
regioning: {enabled: true}
cache_assignment: {policy: unify}
