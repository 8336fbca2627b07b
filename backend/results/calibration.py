"""What a calibration found in the runs of a cell, and what it could not tell."""

from collections.abc import Iterator, Sequence

import numpy as np

from tailrace.backend.results.columns import quotient
from tailrace.backend.results.formatting import format_value, listed
from tailrace.backend.results.intervals import half_width
from tailrace.backend.results.sample import Sample
from tailrace.backend.results.schemas import ServiceDemand
from tailrace.backend.results.services import ServiceColumns
from tailrace.engines.core.errors import Notice, quoted
from tailrace.engines.core.quantities import SECOND, TIME
from tailrace.engines.result import Floats

UNMEASURED_MARK = "fitted: to the trace alone, which cannot tell work from waiting"
_NEGLIGIBLE = 0.01  # of all services' recorded time
_NOTABLE = 0.25  # of a service's
_SATURATED = 0.9
_FEWEST_REQUESTS = 100
_MOST_NAMED = 5


def service_demands(sample: Sample, services: ServiceColumns) -> list[ServiceDemand]:
    """Those with the most CPU time for each request first. Empty unless the cell is a calibration."""
    found = [run.calibrated for run in sample.runs if run.calibrated]
    if not found:
        return []
    cpu_time, queueing, unexplained = (
        np.array([getattr(each, name) for each in found]) / 1e9
        for name in ("cpu_time", "queueing", "unexplained")
    )
    first, utilization = found[0], np.nan_to_num(quotient(*services.parts["utilization.cpu"]))
    demands = [
        ServiceDemand(
            name=name,
            calls_per_request=first.calls_per_request[place],
            recorded_s=(recorded_s := first.recorded[place] / 1e9),
            cpu_time_s=(cpu_time_s := cpu_time[:, place].mean()),
            queueing_s=(queueing_s := queueing[:, place].mean()),
            waiting_s=max(recorded_s - cpu_time_s - queueing_s, 0),
            unexplained_queueing_s=unexplained[:, place].mean(),
            cpu_measured=first.cpu_measured[place],
            utilization=utilization[place],
            cpu_time_interval=None if first.cpu_measured[place] else _interval(cpu_time[:, place]),
            queueing_interval=_interval(queueing[:, place]),
            cpu_growth=(growth := first.cpu_growth.get(name)),
            settings={"cpu_time": _written(cpu_time_s), "recorded_queueing": _written(queueing_s)}
            | ({} if growth is None else {"cpu_growth": growth}),
        )
        for place, name in enumerate(services.names[: len(first.recorded)])
    ]
    return sorted(demands, key=lambda each: -each.cpu_time_s * each.calls_per_request)


def fitted_mark(demand: ServiceDemand) -> str:
    """The comment on its settings in a document."""
    return "fitted: to the trace and its measured CPU use" if demand.cpu_measured else UNMEASURED_MARK


def calibration_notices(sample: Sample, demands: Sequence[ServiceDemand]) -> Iterator[Notice]:
    if not demands:
        return
    request_s = sum(each.recorded_s * each.calls_per_request for each in demands)
    notable = [
        each
        for each in demands
        if max(each.recorded_s, each.cpu_time_s) * each.calls_per_request > _NEGLIGIBLE * request_s
    ]
    if unknown := [each for each in notable if not each.cpu_measured]:
        message = (
            f"The trace cannot tell the work of {_names(unknown)} from waiting for something untraced, such "
            "as a store. Their own time less queueing counts as work, as far as `cpu_share` and the cores "
            "allow, which may be far too much. Give their measured CPU use."
        )
        yield Notice("cpu_unmeasured", message)
    busiest = max(sample.estimates["utilization.cpu"].value or 0, *(each.utilization for each in demands))
    if busiest > _SATURATED:
        message = (
            f"Cores are {format_value(busiest, 'share')} busy. So near saturation, queueing cannot be told "
            "from work: a small error in either moves the other a lot. Record at a lower load."
        )
        yield Notice("recorded_saturated", message)
    if hidden := [each for each in notable if each.cpu_time_s > 2 * each.recorded_s]:
        message = (
            f"The CPU use of {_names(hidden)} is over twice the time in the trace. If the trace is a sample, "
            "set workload.sampled; otherwise much of that work is not for these requests, and the replay "
            "adds it to them."
        )
        yield Notice("cpu_outside_trace", message)
    if short := [each for each in notable if each.unexplained_queueing_s > _NOTABLE * each.recorded_s]:
        message = (
            f"The replay queues longer at {_names(short)} than the recorded times have room for. Requests "
            "may wait before their first span begins, which the replay then adds; or the deployment that "
            "made the trace had more cores."
        )
        yield Notice("queueing_outside_trace", message)
    found = [run.calibrated for run in sample.runs if run.calibrated]
    if not all(each.settled for each in found):
        yield Notice(
            "calibration_unsettled", "The estimates did not settle; these are the last that were tried."
        )
    if found[0].requests < _FEWEST_REQUESTS:
        message = (
            f"The trace has only {found[0].requests} requests, so its rate and its times are rough, "
            "which the intervals do not show."
        )
        yield Notice("few_recorded", message)


def _interval(by_run: Floats) -> tuple[float, float] | None:
    if len(by_run) < 2:
        return None
    mean = float(by_run.mean())
    h = half_width(by_run - mean)
    return max(mean - h, 0), mean + h


def _written(seconds: float) -> str:
    return TIME.format(round(float(f"{seconds * SECOND:.4g}")))


def _names(demands: Sequence[ServiceDemand]) -> str:
    more = len(demands) - _MOST_NAMED
    return listed([quoted(each.name) for each in demands[:_MOST_NAMED]] + [f"{more} more"] * (more > 0))
