"""Caps on what nodes and racks draw while they run; `power_caps.hpp` has the model."""

from typing import Annotated, Any

from pydantic import AfterValidator

from tailrace.engines.core.errors import InputError, Notice, dotted
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, SECOND, Count, Duration, Power
from tailrace.engines.core.settings import Settings, assumed, setting
from tailrace.engines.hardware.budget import peak_watts
from tailrace.engines.hardware.frequencies import LEVELS, levels, node_watts

_PATH = ("hardware", "power_cap")
_LEAST_WATTS = 0.01


def _from_a_millisecond_to_a_day(period: int) -> int:
    if not SECOND // 1000 <= period <= 86_400 * SECOND:
        raise ValueError("must be from 1 ms to 1 d")
    return period


class PowerCap(Settings):
    node: Annotated[Power, POSITIVE] | None = setting(
        None, "The most that each node may draw, without its devices.", common=True
    )
    rack: Annotated[Power, POSITIVE] | None = setting(
        None, "The most that the nodes of each rack may draw together.", common=True
    )
    nodes_per_rack: Count | None = setting(
        None, "Nodes fill the racks in order; all are in one if not given.", ge=1, le=10**6
    )
    period: Annotated[Duration, AfterValidator(_from_a_millisecond_to_a_day)] = setting(
        "1 s",
        "The controller acts after each period, on the mean draw in it.",
        assumed("a controller in software; one in the processor takes milliseconds"),
    )


def _check(caps: PowerCap, surroundings: Surroundings) -> None:
    hardware, cores = surroundings.hardware, surroundings.cores
    if caps.node is None and caps.rack is None:
        raise InputError("give a cap for each `node`, each `rack` or both, as in node: 250 W", path=_PATH)
    slowest = levels(hardware)[0]
    node_idle, core_idle, _ = hardware.power.rated(cores)
    idle = node_idle + cores * core_idle * slowest.idle
    busy = node_watts(hardware, cores, slowest)
    in_a_rack = min(caps.nodes_per_rack or hardware.nodes, hardware.nodes)
    for key, cap, nodes in (("node", caps.node, 1), ("rack", caps.rack, in_a_rack)):
        if cap is None or cap >= nodes * busy:
            continue
        if cap <= nodes * node_idle:
            cause = f"the {key} is short of power: it draws {nodes * idle:,.6g} W with every core idle"
            raise InputError(cause, path=(*_PATH, key))
        place = dotted((*_PATH, key))
        message = (
            f"{place} cannot always be met: with every core busy at the lowest frequency, a {key} draws "
            f"{nodes * busy:,.6g} W. power_cap.over_share says how often it was not."
        )
        surroundings.warnings.append(
            Notice("power_cap_too_low", message, ("power_cap.over_share", "power_cap.over_j"), place)
        )


def _warn_of_devices(surroundings: Surroundings) -> None:
    hardware, cores = surroundings.hardware, surroundings.cores
    peak = peak_watts(hardware)
    of_devices = peak.per_node + cores * peak.per_core - node_watts(hardware, cores, levels(hardware)[-1])
    if of_devices > _LEAST_WATTS:
        message = (
            f"hardware.power_cap neither counts nor slows devices, which add up to {of_devices:,.4g} W "
            "to each node. Take that off a cap that is meant for the whole machine."
        )
        surroundings.warnings.append(Notice("power_cap_omits_devices", message, setting=dotted(_PATH)))


def _prepare(caps: PowerCap, surroundings: Surroundings) -> dict[str, Any]:
    _check(caps, surroundings)
    _warn_of_devices(surroundings)
    power, sleep = surroundings.hardware.power, surroundings.hardware.sleep
    residencies = [] if sleep.policy == "none" else [state.residency for state in sleep.states]
    return {
        "sleeps": bool(residencies),
        "settling": max([power.load_period if power.curve else 0, *residencies]),
        "unloaded": surroundings.unloaded,
    }


MECHANISMS = [
    Mechanism(
        "power_cap",
        Section(
            "hardware",
            "power_cap",
            "Cores slow down when a node or a rack draws more than its cap.",
            switch=True,
        ),
        PowerCap,
        owns=("power cap",),
        needs=(LEVELS,),
        prepare=_prepare,
    )
]
