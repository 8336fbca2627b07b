"""Stealing between last-level caches, when threads move to their data (Lee, Georgia Tech 2013, §3.4)."""

from typing import Annotated

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Duration
from tailrace.engines.core.settings import Settings, published, setting

_SECTION = Section(
    "hardware",
    "load_balancer",
    "With `micro_scheduling`: which work an idle core of another last-level cache may take.",
    default_policy="by_region",
)
_NEEDS = ("moves between caches",)


class TimedMarks(Settings):
    mark_lasts: Annotated[Duration, POSITIVE] = setting(
        "10 ms",
        "The CPU time for which a move marks work.",
        published("Lee, Georgia Tech 2013, §3.4"),
    )


def _steals_take_time(_: object, surroundings: Surroundings) -> None:
    hardware = surroundings.hardware
    move = hardware.micro_scheduling.model_dump()["move"]
    if move["ns"] + move["cycles"] * 1e9 / hardware.core.clock < 1000:
        cause = "must be 1 us or more under the `blind` load balancer, or futile steals swamp the run"
        raise InputError(cause, path=("hardware", "micro_scheduling", "move"))


MECHANISMS = [
    Mechanism(None, _SECTION, policy="by_region", help="work whose last region may be touched there."),
    Mechanism(
        "blind_balancer",
        _SECTION,
        policy="blind",
        help="any, though it may have to come back at once.",
        needs=_NEEDS,
        prepare=_steals_take_time,
    ),
    Mechanism("balancer_within_caches", _SECTION, policy="within_caches", help="none.", needs=_NEEDS),
    Mechanism(
        "mark_once_balancer",
        _SECTION,
        policy="mark_once",
        help="work that has run since it moved.",
        needs=_NEEDS,
    ),
    Mechanism(
        "mark_timed_balancer",
        _SECTION,
        TimedMarks,
        policy="mark_timed",
        help="work that has run for `mark_lasts` since it moved.",
        needs=_NEEDS,
    ),
]
