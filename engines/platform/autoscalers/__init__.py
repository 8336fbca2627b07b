"""Replicas whose number follows the load: Knative's and Kubernetes' autoscalers, and one on the tail."""

from collections.abc import Callable
from typing import Annotated, Any

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Attributes, Mechanism, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Count, Number, Share
from tailrace.engines.core.settings import Settings, assumed, published, setting
from tailrace.engines.platform.memory_needs import refuse_what_cannot_fit, standing_sandboxes
from tailrace.engines.platform.periods import Period, Span, check_whole_periods
from tailrace.engines.platform.sections import KEEP_ALIVE
from tailrace.engines.platform.tail_limits import TAIL_LIMITS, Percentile

_KNATIVE = published("Knative Serving, config-autoscaler")
_KUBERNETES = published("Kubernetes, Horizontal Pod Autoscaling")
_PATH = ("platform", "keep_alive")
_MOST_STANDING = 1_000_000

_Utilization = Annotated[Share, POSITIVE]


class _Bounded(Settings):
    min_replicas: Count = setting(
        0,
        "Replicas of each service that run from the beginning, and the fewest that are kept. "
        "`cpu_target` and `latency_target` keep one at least.",
        ge=0,
        le=10**6,
    )


class ConcurrencyTarget(_Bounded):
    target: Count = setting(
        100,
        "Calls that a replica is meant for; `sandbox.concurrency` if that is less.",
        _KNATIVE,
        ge=1,
        le=10**9,
    )
    target_utilization: _Utilization = setting("70%", "The share of `target` that it aims at.", _KNATIVE)
    tick: Period = setting("2 s", "How often it decides.", _KNATIVE)
    stable_window: Period = setting(
        "60 s", "It follows the mean of the calls in flight over this time.", _KNATIVE
    )
    panic_window: Period = setting("6 s", "In a panic it follows the mean over this time too.", _KNATIVE)
    panic_threshold: Number = setting(
        2,
        "It panics when `panic_window` asks for so many times the ready replicas.",
        _KNATIVE,
        gt=1,
        le=10**6,
    )
    max_scale_up_rate: Number = setting(
        1000, "It wants at most so many times the ready replicas.", _KNATIVE, gt=1, le=10**6
    )
    max_scale_down_rate: Number = setting(
        2, "It wants at least the ready replicas over this.", _KNATIVE, gt=1, le=10**6
    )
    scale_down_delay: Span = setting("0 s", "It keeps the most that it wanted within this time.")
    scale_to_zero_grace: Span = setting("30 s", "How long the last replica stays unwanted.", _KNATIVE)


class CpuTarget(_Bounded):
    cpu_request: Number = setting(
        1,
        "The cores of one replica that utilization is measured against. It limits and reserves nothing.",
        assumed("Kubernetes has no default; give your own"),
        ge=0.001,
        le=10**6,
    )
    cpu_utilization: _Utilization = setting(
        "80%", "The share of `cpu_request` that it aims at.", published("Kubernetes, DefaultCPUUtilization")
    )
    tolerance: Share = setting("10%", "It ignores a miss of that aim up to this.", _KUBERNETES)
    sync_period: Period = setting("15 s", "How often it decides.", _KUBERNETES)
    metrics_window: Period = setting(
        "15 s", "The time that one reading of CPU use covers.", published("Metrics Server, README")
    )
    metrics_lag: Span = setting(
        "15 s",
        "The age of the reading that a decision sees.",
        assumed("half a period in the kubelet, and half in Metrics Server"),
    )
    scale_up_window: Span = setting("0 s", "It grows only to the least advice within this time.", _KUBERNETES)
    scale_down_window: Span = setting(
        "5 min", "It shrinks only to the highest advice within this time.", _KUBERNETES
    )
    scale_up_replicas: Count = setting(
        4, "One decision may add so many replicas.", _KUBERNETES, ge=1, le=10**6
    )
    scale_up_factor: Number = setting(
        2, "Or it may multiply them by this, if that gives more.", _KUBERNETES, ge=1, le=10**6
    )


class LatencyTarget(_Bounded):
    check_every: Period = setting("1 s", "How often it decides.", assumed("a quick controller"))
    tail_window: Period = setting(
        "5 s", "It scales out on the calls that ended within this time.", assumed("a quick controller")
    )
    tail_percentile: Percentile = setting("99%", "The percentile of a service's calls that it watches.")
    scale_out_at: _Utilization = setting(
        "90%", "It scales out above this share of the service's `tail_limit`.", assumed("a small margin")
    )
    scale_out_replicas: Count = setting(
        1, "Replicas that it adds at a time; with 0 it only measures.", ge=0, le=10**6
    )
    scale_in_at: _Utilization = setting(
        "50%", "It gives up a replica at this share or below.", assumed("a wide margin")
    )
    scale_in_window: Period = setting(
        "5 min", "It scales in on the calls of so long a time with no change.", assumed("as in Kubernetes")
    )


class _Least(Settings):
    min_replicas: Count | None = setting(None, "Replaces `platform.keep_alive.min_replicas`.", ge=0, le=10**6)


class _Target(Settings):
    concurrency_target: Count | None = setting(None, "Replaces `platform.keep_alive.target`.", ge=1, le=10**9)


class _Request(Settings):
    cpu_request: Number | None = setting(
        None, "Replaces `platform.keep_alive.cpu_request`.", ge=0.001, le=10**6
    )


def _check_least(section: Any, surroundings: Surroundings, floor: int) -> None:
    def least(given: Callable[[str], Any]) -> int:
        count: int = max(
            floor, section.min_replicas if given("min_replicas") is None else given("min_replicas")
        )
        return min(count, given("replicas") or count)

    if (total := standing_sandboxes(surroundings, least)) > _MOST_STANDING:
        cause = f"{total:,} replicas would always run; the limit is {_MOST_STANDING:,}"
        raise InputError(cause, path=(*_PATH, "min_replicas"))
    refuse_what_cannot_fit(surroundings, least)


def _check_concurrency_target(section: Any, surroundings: Surroundings) -> None:
    check_whole_periods(section, _PATH, "tick", "stable_window", "panic_window")
    if section.panic_window > section.stable_window:
        raise InputError("must not be longer than `stable_window`", path=(*_PATH, "panic_window"))
    _check_least(section, surroundings, 0)


def _check_cpu_target(section: Any, surroundings: Surroundings) -> None:
    check_whole_periods(section, _PATH, "sync_period", "metrics_window", "metrics_lag")
    _check_least(section, surroundings, 1)


def _check_latency_target(section: Any, surroundings: Surroundings) -> None:
    check_whole_periods(section, _PATH, "check_every", "tail_window")
    if section.scale_in_at >= section.scale_out_at:
        raise InputError("must be less than `scale_out_at`", path=(*_PATH, "scale_in_at"))
    _check_least(section, surroundings, 1)


_LEAST = Attributes(_Least)
MECHANISMS = [
    Mechanism(
        "concurrency_target",
        KEEP_ALIVE,
        ConcurrencyTarget,
        policy="concurrency_target",
        help="replicas follow the calls in flight, from zero up to the service's `replicas` (Knative).",
        owns=("when sandboxes start and stop",),
        needs=("sandboxes", "routing"),
        attributes=(_LEAST, Attributes(_Target)),
        prepare=_check_concurrency_target,
    ),
    Mechanism(
        "cpu_target",
        KEEP_ALIVE,
        CpuTarget,
        policy="cpu_target",
        help="replicas follow the use of cores, from one up to the service's `replicas` (Kubernetes).",
        owns=("when sandboxes start and stop",),
        needs=("sandboxes", "routing"),
        attributes=(_LEAST, Attributes(_Request)),
        prepare=_check_cpu_target,
    ),
    Mechanism(
        "latency_target",
        KEEP_ALIVE,
        LatencyTarget,
        policy="latency_target",
        help="replicas follow the tail latency, from one up to the service's `replicas`.",
        owns=("when sandboxes start and stop",),
        needs=("sandboxes", "routing"),
        attributes=(_LEAST, TAIL_LIMITS),
        prepare=_check_latency_target,
    ),
]
