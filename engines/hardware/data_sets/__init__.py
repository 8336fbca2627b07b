"""The data that work touches, and what the last-level caches hold of it; `data_sets.hpp` has the rule."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Count, Delay, Duration, Rate, Size
from tailrace.engines.core.settings import REQUIRED, Settings, assumed, setting
from tailrace.engines.hardware.pages import TouchPattern
from tailrace.engines.hardware.sections import at_least_a_microsecond
from tailrace.engines.hardware.service_keys import given_anywhere, require_data_set

_MOST_SETS = 64


def _at_most_ten_a_nanosecond(rate: float) -> float:
    if rate > 1e10:
        raise ValueError("must be 10,000,000,000/s or less")
    return rate


class DataSets(Settings):
    hit: Delay = setting(
        "15 ns",
        "The work that each of a step's `data_touches` adds to it. A miss also stalls for `warmth.llc.miss`.",
        assumed("a dependent load from a server's last-level cache"),
    )


class DataPhase(Settings):
    lasts: Annotated[Duration, POSITIVE] = setting(REQUIRED, "How long the phase lasts.")
    sets: list[str] = setting(REQUIRED, "The `data_sets` that are in use.", min_length=1)


class _OfService(Settings):
    data_sets: Annotated[dict[str, Annotated[Size, POSITIVE]], Field(min_length=1, max_length=_MOST_SETS)] = (
        setting(
            {"heap": "4 MiB"},
            "The size of each body of data that a sandbox reuses, by name.",
            assumed("a small service's live data; measure your own"),
        )
    )
    data_touch_rate: Annotated[Rate, AfterValidator(_at_most_ten_a_nanosecond)] = setting(
        "5000000/s",
        "Touches of the last-level cache for each second of compute, in steps that give no `data_touches`. "
        "Their hits are part of the step's time.",
        assumed("about two in a thousand cycles; measure your own"),
    )
    data_pattern: TouchPattern = setting(
        "uniform",
        "How the touches fall on the lines of a data set.",
        assumed("no line is hotter than another"),
    )
    data_visit: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "1 ms",
        "Steps that name no `data_set` take the sets in turn, and go on to the next after so much work.",
    )
    data_phases: list[DataPhase] = setting(
        [], "Those steps take only the sets of the present phase. Phases repeat from the start of the run."
    )


class _OfStep(Settings):
    data_set: str | None = setting(None, "The one of the service's `data_sets` that the step touches.")
    data_touches: Count | None = setting(
        None, "The step's touches, each of which adds `hardware.data_sets.hit` to it.", ge=0, le=10**9
    )


def _sets_and_cache_exist(_: Any, surroundings: Surroundings) -> None:
    if not surroundings.hardware.warmth.llc.enabled:
        cause = "needs a last-level cache, which hardware.warmth.llc.enabled leaves out"
        raise InputError(cause, path=("hardware", "data_sets"))
    for path, step in surroundings.steps:
        if step.data_set is not None:
            require_data_set(surroundings, step.data_set, (*path, "data_set"))
    for path, phases in given_anywhere(surroundings, "data_phases"):
        for number, phase in enumerate(phases):
            for name in phase.sets:
                require_data_set(surroundings, name, (*path, number, "sets"))


MECHANISMS = [
    Mechanism(
        "data_sets",
        Section(
            "hardware",
            "data_sets",
            "Work keeps touching its data, and stalls for what the last-level cache has no room for.",
            switch=True,
        ),
        DataSets,
        owns=("data sets",),
        needs=("warmth",),
        cost="sharing last-level caches",
        attributes=(Attributes(_OfService, _OfStep, ("compute",)),),
        prepare=_sets_and_cache_exist,
    )
]
