"""Ordinary owners of the cores' frequency."""

from typing import Annotated, Any

from pydantic import AfterValidator

from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Duration, Frequency, Share
from tailrace.engines.core.settings import Settings, assumed, published, setting
from tailrace.engines.hardware.frequencies import CORE_FREQUENCY, LEVELS, level_of
from tailrace.engines.hardware.sections import at_least_a_microsecond

_GOVERNOR = Section("hardware", "governor", "What chooses among the levels of `frequency`.", "none")


class Fixed(Settings):
    frequency: Frequency | None = setting(None, "The level of all cores; the turbo level if not given.")


class OnDemand(Settings):
    period: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "10 ms",
        "How often it samples the load.",
        assumed("Linux derives its `sampling_rate` from the driver"),
    )
    up_threshold: Annotated[Share, POSITIVE] = setting(
        "80%",
        "The load above which it goes straight to the turbo level.",
        published("Linux's DEF_FREQUENCY_UP_THRESHOLD, in cpufreq_ondemand.c"),
    )


def _fixed_level(fixed: Fixed, surroundings: Surroundings) -> dict[str, Any]:
    hardware = surroundings.hardware
    hertz = fixed.frequency or hardware.frequency.turbo or hardware.core.clock
    return {"level": level_of(hardware, hertz, ("hardware", "governor", "frequency"))}


MECHANISMS = [
    Mechanism(None, _GOVERNOR, policy="none", help="nothing, unless another mechanism sets the clocks."),
    Mechanism(
        "fixed_governor",
        _GOVERNOR,
        Fixed,
        "fixed",
        "one level, all the time.",
        owns=(CORE_FREQUENCY,),
        needs=(LEVELS,),
        only_prepared=("frequency",),
        prepare=_fixed_level,
    ),
    Mechanism(
        "ondemand_governor",
        _GOVERNOR,
        OnDemand,
        "ondemand",
        "a level in proportion to the load of the last period, as in Linux.",
        owns=(CORE_FREQUENCY,),
        needs=(LEVELS,),
    ),
]
