"""Calls stay on the nodes where their service has a sandbox, until those are busy."""

from tailrace.engines.core.mechanisms import Mechanism
from tailrace.engines.core.quantities import Number
from tailrace.engines.core.settings import Settings, assumed, setting
from tailrace.engines.platform.sections import ROUTER


class WarmFirst(Settings):
    spread_at: Number = setting(
        0.5,
        "A node is busy if it has so many more calls in hand, for each core, than the least loaded one.",
        assumed("a smaller lead comes by chance, and is not worth a cold start"),
        gt=0,
        le=10**6,
    )


MECHANISMS = [
    Mechanism(
        "warm_router",
        ROUTER,
        WarmFirst,
        policy="warm_first",
        help="the least loaded of those where the service has a sandbox. If that is busy, one call goes to "
        "the least loaded of all, and starts a sandbox there.",
        owns=("routing",),
        needs=("sandboxes",),
    )
]
