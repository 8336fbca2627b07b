"""Lazy migration of pages between the tiers of memory (Lee, Georgia Tech 2013, §4.2.1.1)."""

from typing import Annotated

from pydantic import AfterValidator

from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section
from tailrace.engines.core.quantities import Count, Delay, Duration, Share
from tailrace.engines.core.settings import Settings, assumed, published, setting
from tailrace.engines.hardware.sections import at_least_a_microsecond

_PUBLISHED = published("Lee, Georgia Tech 2013, §4.2.1.1")


class PageMigration(Settings):
    period: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "100 ms", "The time from one round over a node's list of hot pages to the next.", _PUBLISHED
    )
    entries: Count = setting(
        512, "The most pages that a round moves or drops from the list.", _PUBLISHED, ge=1, le=10**9
    )
    moves: Count = setting(
        512, "The most that it moves.", assumed("the source names this cap without a value"), ge=1, le=10**9
    )
    per_page: Delay = setting(
        "4 us", "The core time of one move.", assumed("a copy, a new mapping and a TLB shootdown")
    )


class _OfService(Settings):
    data_read_only: Share = setting(
        "0%",
        "The share of its pages that are never written. They keep their slow copy, and need none back.",
        assumed("every page is written; measure your own"),
    )


MECHANISMS = [
    Mechanism(
        "page_migration",
        Section(
            "hardware",
            "page_migration",
            "The host moves hot pages to the fast tier and inactive ones back, a few at a time.",
            switch=True,
        ),
        PageMigration,
        owns=("page migration",),
        needs=("memory tiers", "hot pages"),
        attributes=(Attributes(_OfService),),
    )
]
