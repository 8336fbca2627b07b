"""LD-NR's way out of a full log (Hunhoff, CU Boulder 2025, §6.3.4)."""

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.platform.replica_set import HELPING, REPLICATED_STRUCTURE

_HELP = "A combiner that finds a structure's log full applies the backlog of the replica furthest behind."

MECHANISMS = [
    Mechanism(
        "log_helping",
        Section("platform", "log_helping", _HELP, switch=True),
        owns=(HELPING,),
        needs=(REPLICATED_STRUCTURE,),
    )
]
