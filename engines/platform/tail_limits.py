"""What a service tells the controllers that watch its tail latency."""

from typing import Annotated

from tailrace.engines.core.mechanisms import Attributes
from tailrace.engines.core.quantities import POSITIVE, Duration, Number, Share
from tailrace.engines.core.settings import Settings, assumed, setting

Percentile = Annotated[Share, POSITIVE]


class _OfService(Settings):
    tail_limit: Annotated[Duration, POSITIVE] | None = setting(
        None, "The latency that controllers keep the tail of the service's calls under."
    )
    tail_limit_multiple: Number = setting(
        5,
        "Without a `tail_limit`, a call's limit is so many times its own duration.",
        assumed("a usual SLO for microservices; give your own `tail_limit`"),
        ge=1,
        le=10**6,
    )


TAIL_LIMITS = Attributes(_OfService)
