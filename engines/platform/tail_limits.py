"""What a service tells the controllers that watch its tail latency."""

from typing import Annotated

from tailrace.engines.core.limit import LatencyLimit
from tailrace.engines.core.mechanisms import Attributes
from tailrace.engines.core.quantities import POSITIVE, Share
from tailrace.engines.core.settings import Settings, assumed, setting

Percentile = Annotated[Share, POSITIVE]


class _OfService(Settings):
    tail_limit: LatencyLimit = setting(
        "5x",
        "Controllers keep the tail of its calls under this time, or multiple of each call's own duration.",
        assumed("a usual SLO for microservices; give your own"),
    )


TAIL_LIMITS = Attributes(_OfService)
