"""Cores whose clock and voltage can change; `frequencies.hpp` has the model."""

from dataclasses import asdict
from typing import Annotated, Any

from pydantic import AfterValidator

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import SECOND, Count, Duration, Frequency, Number, Share
from tailrace.engines.core.settings import REQUIRED, Settings, assumed, setting
from tailrace.engines.hardware.budget import check_cores_are_few
from tailrace.engines.hardware.frequencies import LEVELS, level_of, levels

_PATH = ("hardware", "frequency")
_RANGE = ("min", "max", "step")


def _at_most_a_second(stall: int) -> int:
    if stall > SECOND:
        raise ValueError("must be 1 s at most")
    return stall


class _OfService(Settings):
    memory_bound: Share = setting(
        "0%",
        "The share of its time on a core, at `core.clock`, that takes as long at any frequency.",
        assumed("no trace records it; at 0%, a slower clock costs the most and a faster one gains the most"),
    )


class Voltage(Settings):
    frequency: Frequency = setting(REQUIRED, "A frequency.")
    volts: Number = setting(REQUIRED, "The core's voltage at it.", ge=0.01, le=100)


class Scaling(Settings):
    min: Frequency | None = setting(None, "The slowest level; 40% of `core.clock` if not given.")
    max: Frequency | None = setting(None, "The fastest level; `core.clock` if not given.")
    step: Frequency | None = setting(None, "From one level to the next; 10% of `core.clock` if not given.")
    levels: list[Frequency] | None = setting(
        None, "The levels, in place of `min`, `max` and `step`. `core.clock` is always one.", max_length=256
    )
    turbo: Frequency | None = setting(
        None, "The fastest level that is not overclocked; `core.clock` if not given."
    )
    cores_per_domain: Count = setting(1, "Neighbouring cores that share one clock.", ge=1, le=10**6)
    delay: Duration = setting("0 s", "From asking for a change until it takes effect. The core works on.")
    stall: Annotated[Duration, AfterValidator(_at_most_a_second)] = setting(
        "10 us", "How long a core then stops.", assumed("the order of a clock's time to lock again")
    )
    static_power: Share = setting(
        "15%",
        "The share of a core's power at `core.clock` that is the same at any level. The rest goes with "
        "frequency × voltage².",
        assumed("fits two measurements of a Haswell server (Stojkovic, UIUC 2025, §10.2); measure your own"),
    )
    voltages: list[Voltage] | None = setting(
        None,
        "Points with straight lines between them. If not given, voltage is in proportion to frequency.",
        min_length=1,
        max_length=256,
    )
    idle_scaling: Share = setting(
        "100%",
        "The share of `power.core_idle` that follows the level, as `power.core_active` does.",
        assumed("an idle core stays at the voltage of its level"),
    )


def _prepare(scaling: Scaling, surroundings: Surroundings) -> dict[str, Any]:
    hardware = surroundings.hardware
    check_cores_are_few(surroundings, _PATH)
    if scaling.levels is not None and (both := [key for key in _RANGE if getattr(scaling, key)]):
        raise InputError("cannot be combined with `levels`; set one of them to null", path=(*_PATH, both[0]))
    clock = hardware.core.clock
    if (scaling.turbo or clock) < clock:
        raise InputError("is below hardware.core.clock, at which cores begin", path=(*_PATH, "turbo"))
    return {
        "levels": [asdict(each) for each in levels(hardware)],
        "nominal": level_of(hardware, clock, _PATH),
        "turbo": level_of(hardware, scaling.turbo or clock, (*_PATH, "turbo")),
    }


MECHANISMS = [
    Mechanism(
        "frequency",
        Section(
            "hardware",
            "frequency",
            "Cores can change their clock. They stay at `core.clock` unless a governor or a cap moves them.",
            switch=True,
        ),
        Scaling,
        owns=(LEVELS,),
        needs=("core power",),
        attributes=(Attributes(_OfService),),
        only_prepared=(*_RANGE, "levels", "turbo", "static_power", "voltages", "idle_scaling"),
        prepare=_prepare,
    )
]
