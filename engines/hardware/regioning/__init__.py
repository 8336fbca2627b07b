"""The host finds which data belongs together, and gives it a cache (Lee, Georgia Tech 2013, §2.3)."""

from typing import Annotated

from pydantic import AfterValidator, StrictBool

from tailrace.engines.core.errors import InputError, Notice
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import Delay, Duration, Rate, Share
from tailrace.engines.core.settings import Settings, assumed, published, setting
from tailrace.engines.hardware.sections import at_least_a_microsecond

_SOURCE = "Lee, Georgia Tech 2013"


class Regioning(Settings):
    period: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "1 s",
        "The CPU time of a sandbox from one regioning to the next, and before its first.",
        published(f"{_SOURCE}, §2.3.3"),
    )
    share: Share = setting(
        "1%", "The part of that time in which each change of region faults.", published(f"{_SOURCE}, §2.3.2")
    )
    merge_within: Duration = setting(
        "100 us",
        "A data set that a thread comes back to so soon joins the region that the thread comes from.",
        published(f"{_SOURCE}, Fig. 32"),
    )
    fault: Delay = setting("2 us", "The stall of one such fault.", assumed("a trap and a change of tables"))
    abnormal_moves: Rate = setting(
        "10000/s",
        "A data set that causes more moves, in the sandbox's CPU time, leaves its region and its cache.",
        assumed(f"the highest rate that the source reports of a whole system ({_SOURCE}, §3.7.2)"),
    )
    declared: StrictBool = setting(
        False, "An oracle: every data set is a region with a cache from the start, and nothing is sampled."
    )


def _sizes_are_known(regioning: Regioning, surroundings: Surroundings) -> None:
    scanned = surroundings.hardware.access_bits.enabled
    if regioning.declared:
        told = "data sets" if scanned else "data sets and their true sizes"
        message = f"hardware.regioning.declared is an oracle: the host is told each sandbox's {told}."
        surroundings.warnings.append(Notice("oracle", message, setting="hardware.regioning.declared"))
    elif not scanned:
        cause = "needs the sizes of regions, which come with hardware.access_bits.enabled: true"
        raise InputError(cause, path=("hardware", "regioning"))


MECHANISMS = [
    Mechanism(
        "regioning",
        Section(
            "hardware",
            "regioning",
            "The host groups each sandbox's data sets into regions, and ties one more to a cache each time.",
            switch=True,
        ),
        Regioning,
        owns=("regions",),
        needs=("data sets",),
        prepare=_sizes_are_known,
    )
]
