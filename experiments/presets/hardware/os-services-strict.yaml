# Two kernel cores and two user cores, strictly apart (Lee, Georgia Tech 2013, §3.5.1).
base: os-services-credit
micro_scheduling: {enabled: true}
service_cores: {enabled: true}
load_balancer: {policy: mark_timed}
accounting: {policy: exact}
