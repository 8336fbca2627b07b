# Relaxed service cores on that machine: user memory is regioned, and regions that cause many moves become global
# (Lee, Georgia Tech 2013, §3.6).
base: os-services-host
micro_scheduling: {enabled: true}
service_cores: {enabled: true, layout: fsnet}
load_balancer: {policy: mark_timed}
accounting: {policy: exact}
globalization: {enabled: true}
access_bits: {enabled: true}
regioning: {enabled: true}
cache_assignment: {policy: unify}
