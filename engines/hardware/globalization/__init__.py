"""Regions that cause too many moves may run anywhere (Lee, Georgia Tech 2013, §3.6)."""

from typing import Annotated

from pydantic import AfterValidator

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.quantities import Duration, Rate
from tailrace.engines.core.settings import Settings, assumed, fitted, setting
from tailrace.engines.hardware.sections import at_least_a_microsecond


class Globalization(Settings):
    limit: Rate = setting("10000/s", "The moves that a sandbox may make.", fitted("os-services-14"))
    period: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "1 s",
        "How often that is checked.",
        assumed("the source gives no trigger; it regions as often"),
    )


MECHANISMS = [
    Mechanism(
        "globalization",
        Section(
            "hardware",
            "globalization",
            "After a period with too many moves, a sandbox's region with most is global for good.",
            switch=True,
        ),
        Globalization,
        needs=("moves between caches",),
    )
]
