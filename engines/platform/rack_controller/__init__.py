"""DiNOS's controller, which grants all cores and memory (Hunhoff, CU Boulder 2025, §6.4.2 and §6.5)."""

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.parts import Part
from tailrace.engines.core.quantities import Duration
from tailrace.engines.core.settings import Settings, assumed, setting


class RackController(Settings):
    rpc: Duration = setting("2 us", "The round trip to the controller.", assumed("queues in shared memory"))
    decide: Duration = setting(
        "100 us",
        "One round, which answers all requests that were pending when it began.",
        assumed("a heuristic over a database in memory; a solver takes milliseconds"),
    )


MECHANISMS = [
    Mechanism(
        "rack_controller",
        Section(
            "platform",
            "rack_controller",
            "Each request for a core or a refill of memory goes to one controller, on a host of its own.",
            switch=True,
        ),
        RackController,
        needs=("a rack",),
        parts=lambda _: [Part("device", "Controller host", "grants cores and memory")],
    )
]
