"""The host tells hot pages by the history of their access bits (Lee, Georgia Tech 2013, §4.2.1)."""

from typing import Annotated

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.quantities import POSITIVE, Count, Duration
from tailrace.engines.core.settings import Settings, published, setting


class HotPages(Settings):
    threshold: Count = setting(
        22,
        "A page is hot if more than so many of its last 32 scans found it touched.",
        published("Lee, Georgia Tech 2013, §4.3.3"),
        ge=0,
        le=31,
    )
    inactive_after: Annotated[Duration, POSITIVE] = setting(
        "3 s",
        "A page that is not touched for so long is inactive, whether or not its sandbox runs.",
        published("Lee, Georgia Tech 2013, §4.2.1.1"),
    )


MECHANISMS = [
    Mechanism(
        "hot_pages",
        Section("hardware", "hot_pages", "The host finds hot pages by their access bits.", switch=True),
        HotPages,
        owns=("hot pages",),
        needs=("access bits",),
    )
]
