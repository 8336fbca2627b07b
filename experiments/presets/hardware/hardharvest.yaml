# HardHarvest-Block: hardware lends each core as it idles, and keeps its owner's cache state meanwhile.
base: hardharvest-noharvest
lending: {enabled: true, trigger: block}
core_manager: {enabled: true}
sandbox_queues: {enabled: true}
switch: {policy: hardware}
harvest_ways: {enabled: true}
fast_flush: {enabled: true}
steered_replacement: {enabled: true}
