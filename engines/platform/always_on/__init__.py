"""Replicas that run from the start and never stop."""

from tailrace.engines.core.mechanisms import Mechanism
from tailrace.engines.platform.memory_needs import refuse_what_cannot_fit
from tailrace.engines.platform.sections import KEEP_ALIVE

MECHANISMS = [
    Mechanism(
        "always_on",
        KEEP_ALIVE,
        policy="always",
        help="every service has its `replicas` (one for each node if not given) running from the start.",
        owns=("when sandboxes start and stop", "replicas that always run"),
        needs=("sandboxes", "routing"),
        prepare=lambda _, around: refuse_what_cannot_fit(
            around, lambda given: given("replicas") or around.hardware.nodes
        ),
    )
]
