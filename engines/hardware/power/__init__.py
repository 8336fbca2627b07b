"""Idle plus active power, or a curve that was measured."""

from itertools import pairwise
from typing import Annotated, Any

from pydantic import AfterValidator

from tailrace.engines.core.mechanisms import Mechanism, PeakWatts, Section, Surroundings
from tailrace.engines.core.quantities import Duration, Power, Share
from tailrace.engines.core.settings import REQUIRED, Settings, assumed, setting
from tailrace.engines.hardware.budget import check_cores_are_few, peak_watts
from tailrace.engines.hardware.sections import at_least_a_microsecond

_ROUND_FIGURE = assumed("a round figure for a small server; measure your own")
_PATH = ("hardware", "power")
_LINEAR = ("node_idle", "core_idle", "core_active")


class Measured(Settings):
    load: Share = setting(REQUIRED, "The share of the node's cores that is busy.")
    power: Power = setting(REQUIRED, "What the node draws, without its devices.")


def _rising(points: list[Measured]) -> list[Measured]:
    points = sorted(points, key=lambda point: point.load)
    if not points or (points[0].load, points[-1].load) != (0, 1):
        raise ValueError("needs a point at a load of 0% and one at 100%")
    for lower, higher in pairwise(points):
        if lower.load == higher.load:
            raise ValueError(f"has two points at a load of {100 * lower.load:g}%")
        if higher.power < lower.power:
            raise ValueError(f"falls from {lower.power:g} W to {higher.power:g} W as load rises")
    return points


class NodePower(Settings):
    node_idle: Power = setting("100 W", "What a node draws beside its cores and devices.", _ROUND_FIGURE)
    core_idle: Power = setting("0 W", "What each core draws whether or not it works.")
    core_active: Power = setting("5 W", "What each busy core adds.", _ROUND_FIGURE)
    budget: Power | None = setting(
        None,
        "The peak power of a node. It gets as many cores as fit beside its devices, whatever `cores` is.",
    )
    curve: Annotated[list[Measured], AfterValidator(_rising)] | None = setting(
        None,
        "A node's power at several loads, with straight lines between them. It replaces `node_idle`, "
        "`core_idle` and `core_active`.",
    )
    load_period: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "1 s",
        "The periods whose mean load is looked up in `curve`.",
        assumed("long against a request, as a meter's readings are, and short against a change of load"),
    )

    def in_force(self) -> list[str]:
        idle = _LINEAR if self.curve else ("load_period",)
        return [name for name in super().in_force() if name not in idle]

    def rated(self, cores: int) -> tuple[float, float, float]:
        """`node_idle`, `core_idle` and `core_active`; for a curve, the straight line between its ends."""
        if self.curve:
            return self.curve[0].power, 0, (self.curve[-1].power - self.curve[0].power) / cores
        return self.node_idle, self.core_idle, self.core_active


def _peak(power: NodePower) -> PeakWatts:
    if power.curve:
        return PeakWatts(power.curve[-1].power)
    return PeakWatts(power.node_idle, power.core_idle + power.core_active)


def _prepare(power: NodePower, surroundings: Surroundings) -> dict[str, Any]:
    surroundings.unread.extend((*_PATH, name) for name in NodePower.model_fields.keys() - power.in_force())
    curve = None
    if power.curve:
        check_cores_are_few(surroundings, (*_PATH, "curve"))
        idle, full = power.curve[0].power, power.curve[-1].power
        shares = [(each.power - idle) / (full - idle) if full > idle else 0.0 for each in power.curve]
        curve = {"loads": [each.load for each in power.curve], "shares": shares, "period": power.load_period}
    peak = peak_watts(surroundings.hardware)
    return dict(zip(_LINEAR, power.rated(surroundings.cores), strict=True)) | {
        "node_peak": peak.per_node + peak.per_core * surroundings.cores,
        "curve": curve,
    }


MECHANISMS = [
    Mechanism(
        "power",
        Section("hardware", "power", "What the machine draws.", common=True),
        NodePower,
        owns=("core power",),
        peak_watts=_peak,
        only_prepared=("budget", "load_period"),
        prepare=_prepare,
    )
]
