"""Scans of the access bits in page tables, and the working sets that they give (Lee, 2013, §2.4)."""

from typing import Annotated

from pydantic import AfterValidator

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.quantities import POSITIVE, Delay, Duration, Size
from tailrace.engines.core.settings import Settings, assumed, published, setting
from tailrace.engines.hardware.sections import at_least_a_microsecond


class AccessBits(Settings):
    period: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "100 ms",
        "The CPU time of a sandbox from one scan to the next. A page's history holds 32 scans.",
        published("Lee, Georgia Tech 2013, §2.4"),
    )
    per_page: Delay = setting("10 ns", "The stall for each page.", assumed("reading and clearing an entry"))
    page: Annotated[Size, POSITIVE] = setting(
        "4 KiB", "The memory that one bit stands for.", published("Lee, Georgia Tech 2013, §3.3")
    )


MECHANISMS = [
    Mechanism(
        "access_bits",
        Section(
            "hardware",
            "access_bits",
            "The host scans each sandbox's page tables, and estimates its working sets.",
            switch=True,
        ),
        AccessBits,
        owns=("access bits",),
        needs=("data sets",),
        draws=lambda bits: True,
    )
]
