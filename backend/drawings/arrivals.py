"""The rate at which a synthetic workload's requests are expected to arrive."""

import math
from itertools import pairwise
from typing import Any

from tailrace.backend.drawings.schemas import ArrivalCurve
from tailrace.backend.text import counted
from tailrace.engines.core.quantities import SECOND
from tailrace.engines.workload.arrivals import Arrivals

_MOST_CYCLES = 6
_POINTS_IN_A_CYCLE = 48

_Points = list[tuple[float, float]]


def draw_arrivals(arrivals: Arrivals, compiled: dict[str, Any]) -> ArrivalCurve:
    """`compiled` is the workload as the engine reads it, with `load` applied."""
    form, extent = compiled["arrivals"], compiled["extent"]
    if arrivals.closed:
        clients = counted(form["clients"], "client")
        return ArrivalCurve(points=[], note=f"A closed loop of {clients}: its rate follows from the latency.")
    if "rate" not in form:
        return ArrivalCurve(points=[], note=f"A batch of {counted(extent['requests'], 'job')}, all at once.")

    rate, begin = form["rate"], form.get("warmup_time", 0) / SECOND
    warmup = [(0, form["warmup_rate"]), (begin, form["warmup_rate"])] if begin else []
    by_time = (extent["duration"] or math.inf) / SECOND - begin
    by_count = max((extent["requests"] or math.inf) - begin * form.get("warmup_rate", 0), 0) / rate
    length = min(by_time, by_count)
    cycle, note = _cycle(arrivals, rate)
    if cycle and arrivals.peaks == "staggered":
        note = f"{note} Each service has its share of this curve, at a phase of its own."
    period = cycle[-1][0] if cycle else length
    if length > _MOST_CYCLES * period:
        length, note = _MOST_CYCLES * period, f"{note} The first {_MOST_CYCLES} cycles are drawn."
    points = _repeated(cycle, length) if cycle else [(0, rate), (length, rate)]
    return ArrivalCurve(points=[*warmup, *((begin + time, value) for time, value in points)], note=note)


def _cycle(arrivals: Arrivals, rate: float) -> tuple[_Points, str]:
    """One period, or no points for a steady rate; and what the curve means."""
    if arrivals.process == "diurnal":
        turns = [step / _POINTS_IN_A_CYCLE for step in range(_POINTS_IN_A_CYCLE + 1)]
        period, swing = arrivals.period / SECOND, rate * arrivals.amplitude
        sine = [(turn * period, rate + swing * math.sin(math.tau * turn)) for turn in turns]
        return sine, "Random arrivals around this rate."
    if arrivals.process == "bursty":
        share, period = arrivals.burst_share, arrivals.burst_length / SECOND / arrivals.burst_share
        calm = rate / (1 - share + share * arrivals.burst_factor)
        burst, start = calm * arrivals.burst_factor, period * (1 - share)
        note = "Random arrivals around this rate."
        if arrivals.burst_timing == "random":
            note = "Bursts and calms are drawn at their mean lengths; in a run, each is random."
        return [(0, calm), (start, calm), (start, burst), (period, burst)], note
    return (
        [],
        "Evenly spaced arrivals." if arrivals.process == "constant" else "Random arrivals at this rate.",
    )


def _repeated(cycle: _Points, length: float) -> _Points:
    period = cycle[-1][0]
    laps = [(lap * period + time, rate) for lap in range(_MOST_CYCLES + 1) for time, rate in cycle]
    points = laps[:1]
    for (start, low), (end, high) in pairwise(laps):
        if end >= length:
            return [*points, (length, low + (high - low) * (length - start) / (end - start or 1))]
        points.append((end, high))
    return points
