"""Which last-level cache each region gets (Lee, Georgia Tech 2013, §2.2.1, §2.5.5)."""

from typing import Any

from tailrace.engines.core.errors import InputError, quoted
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.settings import Settings, setting

_SECTION = Section(
    "hardware",
    "cache_assignment",
    "Where a sandbox's regions go after a regioning.",
    default_policy="none",
)


class Prefer(Settings):
    preferred: str | None = setting(
        None,
        "The service or background work that keeps a cache; the first if not given.",
        names="service",
    )


def _name_the_preferred(prefer: Prefer, surroundings: Surroundings) -> dict[str, Any]:
    workload, trace = surroundings.workload, surroundings.trace
    names = [*(trace.service_names if trace else workload.services), *workload.background]
    if prefer.preferred is not None and prefer.preferred not in names:
        cause = f"there is no service {quoted(prefer.preferred)}"
        raise InputError(cause, path=("hardware", _SECTION.key, "preferred"))
    return {"preferred": names[0] if prefer.preferred is None else prefer.preferred}


_NEEDS = ("regions", "moves between caches")

MECHANISMS = [
    Mechanism(None, _SECTION, policy="none", help="a region stays on the cache where it was found."),
    Mechanism(
        "balance_caches",
        _SECTION,
        policy="balance",
        help="all together to the cache with the least of other regions.",
        needs=_NEEDS,
    ),
    Mechanism(
        "unify_caches",
        _SECTION,
        policy="unify",
        help="the same, but each on its own if together they overflow one cache and fit in all.",
        needs=_NEEDS,
    ),
    Mechanism(
        "prefer_cache",
        _SECTION,
        Prefer,
        policy="prefer",
        help="one service's go to the first cache, and all others are balanced over the rest.",
        needs=_NEEDS,
        prepare=_name_the_preferred,
    ),
]
