"""A node's peak power, and the cores that a budget pays for."""

from typing import Any

from tailrace.engines.core import catalogue
from tailrace.engines.core.errors import InputError, KeyPath
from tailrace.engines.core.mechanisms import PeakWatts, Surroundings
from tailrace.engines.hardware.frequencies import levels

_BUDGET = ("hardware", "power", "budget")
_MOST_METERED_CORES = 250_000


def peak_watts(hardware: Any) -> PeakWatts:
    parts = [each.mechanism.peak_watts(each.settings) for each in catalogue.chosen({"hardware": hardware})]
    if hardware.frequency.enabled:
        top, (_, idle, active) = levels(hardware)[-1], hardware.power.rated(hardware.cores)
        parts.append(PeakWatts(0, idle * (top.idle - 1) + active * (top.active - 1)))
    return PeakWatts(sum(part.per_node for part in parts), sum(part.per_core for part in parts))


def cores_in_force(hardware: Any, most_cores: int) -> int:
    """Cores in each node. A budget buys whole groups that share an L2."""
    budget, group = hardware.power.budget, hardware.topology.cores_per_l2
    if budget is None:
        return int(hardware.cores)
    if hardware.power.curve:
        raise InputError("cannot set the cores of a node whose `curve` was measured as a whole", path=_BUDGET)
    peak = peak_watts(hardware)
    least = peak.per_node + group * peak.per_core
    spare = budget * (1 + 1e-12) - peak.per_node  # a budget of exactly n cores buys n
    if spare < group * peak.per_core:
        cause = f"the budget is short of power: the smallest such node draws {least:.4g} W at its peak"
        raise InputError(cause, path=_BUDGET)
    if spare * hardware.nodes >= (most_cores + 1) * peak.per_core:
        raise InputError(f"the budget would buy more than the limit of {most_cores:,} cores", path=_BUDGET)
    return int(spare / peak.per_core / group) * int(group)


def check_cores_are_few(surroundings: Surroundings, path: KeyPath) -> None:
    """For a mechanism that uses `NodeDraw`, which keeps the energy of every core, used or not."""
    if (cores := surroundings.hardware.nodes * surroundings.cores) > _MOST_METERED_CORES:
        cause = f"follows at most {_MOST_METERED_CORES:,} cores, and the machine has {cores:,}"
        raise InputError(cause, path=path)
