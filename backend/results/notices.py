"""Warnings about what a cell's numbers can bear."""

from collections.abc import Iterator

from tailrace.backend.results.capacity import capacity_notices
from tailrace.backend.results.comparison import Comparison
from tailrace.backend.results.formatting import format_value, listed, mid_sentence
from tailrace.backend.results.metrics import LATENCIES, MISS_SHARE, TIMES, flattered_by_losses
from tailrace.backend.results.sample import Sample
from tailrace.engines.core.errors import Notice
from tailrace.engines.histogram import TAILS, nearest_rank

_FEWEST_BEYOND = 100
_NOISY_HALF_WIDTH = 0.2
_BACKLOG_SHARE = 0.01
_MOST_OVER_A_CAP = 0.1
_TAIL_METRICS = (*TIMES, MISS_SHARE.name)
_WINDOW_METRICS = (
    "energy.total_j",
    "energy.per_request_j",
    "energy.foreground_per_request_j",
    "power.mean_w",
    "utilization.cpu",
    "sandbox.idle_mb_s",
)


def notices(sample: Sample, comparison: Comparison | None, starved: list[Notice]) -> list[Notice]:
    """The gravest first."""
    return [
        *capacity_notices(sample.runs),
        *_deadlock(sample),
        *_overload(sample),
        *_losses(sample),
        *starved,
        *_cap_not_held(sample),
        *_windows(comparison),
        *_noise(sample),
        *_few_samples(sample),
        *_deterministic(sample),
    ]


def _deadlock(sample: Sample) -> Iterator[Notice]:
    if sample.stuck:
        message = (
            f"{format_value(sample.stuck, '')} requests of a run wait for ever: nothing is left that could "
            "free them. Callers may hold all the memory, slots or cores that their callees need; raise "
            "hardware.memory or the limit, or give calls a time-out."
        )
        yield Notice("deadlock", message, (*_TAIL_METRICS, "requests.unfinished"))


def _overload(sample: Sample) -> Iterator[Notice]:
    if sample.unstable:
        stopped = any(run.stopped_early for run in sample.runs)
        sign = "A run stopped at workload.max_in_flight" if stopped else "The backlog keeps growing"
        message = (
            f"{sign}: the load is more than this system can serve, so latency depends on the run's length."
        )
        if sample.stuck and not stopped:
            message = f"{sign} behind the requests that wait for ever."
        yield Notice("unstable", message, _TAIL_METRICS)
        return
    left = [
        run.backlog.at_last_arrival / max(n, 1) for run, n in zip(sample.runs, sample.offered, strict=True)
    ]
    if max(left) > _BACKLOG_SHARE:
        message = (
            f"At the last arrival the backlog was {format_value(max(left), 'share')} of the requests. "
            "The run may end in a burst, or be overloaded: a longer run tells which."
        )
        yield Notice("backlog", message, _TAIL_METRICS)


def _losses(sample: Sample) -> Iterator[Notice]:
    if not any(sample.offered):
        yield Notice("no_requests", "No request arrived after the warm-up, so nothing was measured.")
    if sample.lost_share:
        share = format_value(sample.lost_share, "share")
        message = f"{share} of the requests did not complete, and latency covers only those that did."
        message += " Work that was never done also takes no energy, memory or money."
        flattered = (name for name, each in sample.estimates.items() if flattered_by_losses(each.description))
        yield Notice("lost_requests", message, tuple(flattered))


def _cap_not_held(sample: Sample) -> Iterator[Notice]:
    if (over := sample.estimates.get("power_cap.over_share")) is None:
        return
    if over.value is None:
        fault = "No period of the power cap ended in the measured window"
    elif over.value > _MOST_OVER_A_CAP:
        fault = f"The draw was over its cap in {format_value(over.value, 'share')} of the periods"
    else:
        return
    message = (
        f"{fault}, so latency may look better than the cap allows. The controller acts only after each "
        "hardware.power_cap.period: shorten that, or run longer."
    )
    yield Notice("power_cap_not_held", message, (*_TAIL_METRICS, over.description.name))


def _windows(comparison: Comparison | None) -> Iterator[Notice]:
    if comparison and comparison.windows_differ:
        message = (
            f"The measured window is {format_value(comparison.variant.window_s, 's')} and the baseline's is "
            f"{format_value(comparison.baseline.window_s, 's')}, so totals and means cover different times. "
            "The verdict compares energy with the shorter one padded at idle power."
        )
        yield Notice("windows_differ", message, _WINDOW_METRICS)


def _noise(sample: Sample) -> Iterator[Notice]:
    noisy = [
        each.description
        for name, each in sample.estimates.items()
        if (each.description.headline or name in LATENCIES or name in sample.slo_s)
        and (each.log_half_width or 0) > _NOISY_HALF_WIDTH
    ]
    if noisy:
        labels = listed([mid_sentence(each.label) for each in noisy])
        message = f"The interval is wider than ±20% for {labels}. Lengthen the runs before adding more."
        yield Notice("noisy", message, tuple(each.name for each in noisy))


def _few_samples(sample: Sample) -> Iterator[Notice]:
    count = sample.pooled.total // len(sample.runs)
    thin = [
        name for name, tail in TAILS.items() if tail and count - nearest_rank(count, tail) < _FEWEST_BEYOND
    ]
    if thin and sample.pooled.total:
        labels = listed([LATENCIES[name].label for name in thin])
        message = (
            f"Fewer than {_FEWEST_BEYOND} requests per run lie beyond {labels}, so a few of them decide it."
        )
        delays = [name.replace("latency", "delay") for name in thin]
        yield Notice("few_samples", message, (*thin, *filter(sample.estimates.__contains__, delays)))


def _deterministic(sample: Sample) -> Iterator[Notice]:
    if sample.exact:
        message = (
            "Nothing is drawn at random, so this ran once and its intervals have no width. "
            "They say nothing of another day's traffic."
        )
        yield Notice("deterministic", message)
