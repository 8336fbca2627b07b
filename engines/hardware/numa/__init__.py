"""Local and remote costs between the sockets of `hardware.topology`."""

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.quantities import Delay
from tailrace.engines.core.settings import Settings, assumed, setting

_DRAM = assumed("DRAM of a four-socket Xeon of 2019")
_TRANSFER = assumed("a transfer from cache to cache on such a machine")


class Numa(Settings):
    local_miss: Delay = setting("90 ns", "A miss to the memory of the core's own socket.", _DRAM)
    remote_miss: Delay = setting("140 ns", "A miss to that of any other socket.", _DRAM)
    local_line: Delay = setting("30 ns", "Taking a line that a core of the same socket wrote.", _TRANSFER)
    remote_line: Delay = setting("100 ns", "Taking one that a core of another socket wrote.", _TRANSFER)


MECHANISMS = [
    Mechanism(
        "numa",
        Section(
            "hardware",
            "numa",
            "What memory and shared lines cost within a socket and between sockets. Only mechanisms that "
            "know where data lies charge it, such as `platform.structures`.",
            switch=True,
        ),
        Numa,
        owns=("NUMA costs",),
    )
]
