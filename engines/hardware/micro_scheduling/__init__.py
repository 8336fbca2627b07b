"""Threads move to the last-level cache of the data that they touch (Lee, Georgia Tech 2013, §2.2.3)."""

from typing import Annotated

from pydantic import Field, StrictBool

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import Count, Delay
from tailrace.engines.core.settings import Settings, derived, published, setting
from tailrace.engines.hardware.service_keys import given_anywhere, require_data_set

_SECTION = Section(
    "hardware",
    "micro_scheduling",
    "A thread that touches a region which is local to another last-level cache moves to a core there.",
    switch=True,
)


class MicroScheduling(Settings):
    move: Delay = setting(
        "6.357 us",
        "The stall of a move, half on the core that is left and half on the next.",
        published("Westmere; Lee, Georgia Tech 2013, §2.5.1"),
    )
    refill: Delay = setting(
        "0 s", "What a move adds on the next core for private caches and the TLB, beyond `hardware.warmth`."
    )
    per_cache_tables: StrictBool = setting(True, "Whether each cache has page tables of its own.")
    rewrite: Delay = setting(
        "70 us",
        "What a move adds without them.",
        derived("90% of an overhead of 5.5% at 700 moves a second (Lee, Georgia Tech 2013, §2.5.1)"),
    )
    open_on_idle: StrictBool = setting(
        False,
        "Whether a region becomes global when its work would wait beside another cache's idle core.",
    )


class _OfService(Settings):
    data_caches: dict[str, Annotated[Count, Field(ge=0, le=10**8)]] | None = setting(
        None, "Ties data sets, by name, to last-level caches, numbered from 0. No policy moves them."
    )


def _somewhere_to_move(_: MicroScheduling, surroundings: Surroundings) -> None:
    hardware = surroundings.hardware
    if hardware.topology.caches < 2:
        cause = "a node is short of last-level caches: it has one; set hardware.topology.sockets to 2 or more"
        raise InputError(cause, path=("hardware", _SECTION.key))
    if hardware.domains.policy != "node":
        cause = "cannot be combined with hardware.domains, which keeps each call on its cores"
        raise InputError(cause, path=("hardware", _SECTION.key))
    if hardware.pfa.enabled:
        cause = "cannot be combined with hardware.pfa, which would have to pass the faults of regions on"
        raise InputError(cause, path=("hardware", _SECTION.key))
    for path, caches in given_anywhere(surroundings, "data_caches"):
        for name, cache in caches.items():
            require_data_set(surroundings, name, (*path, name))
            hardware.topology.require_cache(cache, (*path, name))


MECHANISMS = [
    Mechanism(
        "micro_scheduling",
        _SECTION,
        MicroScheduling,
        owns=("moves between caches",),
        needs=("data sets", "run queues"),
        attributes=(Attributes(_OfService),),
        prepare=_somewhere_to_move,
    )
]
