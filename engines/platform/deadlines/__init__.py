"""A request's target is split into deadlines for its functions (Stojkovic, UIUC 2025, §10.5.1)."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from tailrace.engines.core.errors import Notice
from tailrace.engines.core.limit import LatencyLimit, Limit
from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Duration
from tailrace.engines.core.settings import Settings, published, setting
from tailrace.engines.hardware.frequencies import LEVELS

_SECTION = Section(
    "platform", "deadlines", "How a request's latency target is split among its functions.", "none"
)
_USUAL_TARGET = Limit(multiple=5)  # Stojkovic, UIUC 2025, §10.6


class _OfService(Settings):
    latency_target: LatencyLimit | None = setting(
        None, "For the requests that enter by the service, in place of `platform.deadlines.target`."
    )


class Proportional(Settings):
    target: LatencyLimit | None = setting(
        None,
        "A time, or a multiple of the unloaded mean latency of the requests that enter by each service. "
        f"If not given, the experiment's `slo`; without that, {_USUAL_TARGET}.",
    )
    period: Annotated[Duration, POSITIVE] = setting(
        "5 s", "How often the split is made anew.", published("Stojkovic, UIUC 2025, §10.6")
    )


class LeastEnergy(Proportional):
    spare_time: Literal["reserved", "shared"] = setting(
        "reserved",
        "The part of the target that the chosen frequencies leave over is `reserved` against mispredictions, "
        "or `shared` among the deadlines, which saves more energy and misses more often.",
        published("Stojkovic, UIUC 2025, §10.5.1"),
    )


def _target(deadlines: Any, surroundings: Surroundings) -> dict[str, Any]:
    target = deadlines.target or surroundings.slo
    if target is None:
        message = (
            f"Neither `slo` nor platform.deadlines.target limits latency, so deadlines aim at "
            f"{_USUAL_TARGET} the unloaded latency, unless a service has its own `latency_target`."
        )
        surroundings.warnings.append(Notice("assumed_target", message, setting="platform.deadlines.target"))
    return {"target": asdict(target or _USUAL_TARGET), "in_force": not surroundings.unloaded}


def _policy(policy: str, settings: type[Settings], help: str) -> Mechanism:
    return Mechanism(
        f"{policy}_deadlines",
        _SECTION,
        settings,
        policy,
        help,
        owns=("deadlines", "when a request's functions are due"),
        needs=("profiles of functions", LEVELS),
        follows_slo=True,
        attributes=(Attributes(_OfService),),
        only_prepared=("target",),
        prepare=_target,
    )


MECHANISMS = [
    Mechanism(None, _SECTION, policy="none", help="functions have no deadlines."),
    _policy("least_energy", LeastEnergy, "by the frequencies that meet it with the least energy."),
    _policy("proportional", Proportional, "in proportion to their times at `hardware.core.clock`."),
]
