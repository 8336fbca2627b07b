# Hot pages migrate from the slow memory M1 into a fixed 256 MiB of fast memory for each sandbox
# (Lee, Georgia Tech 2013, ch. 4).
base: heteromem-m1
access_bits: {enabled: true}
hot_pages: {enabled: true}
page_migration: {enabled: true}
fast_quota: {policy: static}
