# A Dell PowerEdge R740 with two Xeon Platinum 8180, and the power curve of its SPECpower_ssj2008 result.
# The watts are those of result power_ssj2008-20170829-00780 as others quote it; check them at spec.org.
base: server-40
cores: 56  # assumed to be reference cores; set `core` for your workload
power:
  curve:
    - {load: 0%, power: 52.3 W}
    - {load: 10%, power: 129 W}
    - {load: 20%, power: 147 W}
    - {load: 30%, power: 170 W}
    - {load: 40%, power: 195 W}
    - {load: 50%, power: 224 W}
    - {load: 60%, power: 255 W}
    - {load: 70%, power: 292 W}
    - {load: 80%, power: 344 W}
    - {load: 90%, power: 408 W}
    - {load: 100%, power: 457 W}
