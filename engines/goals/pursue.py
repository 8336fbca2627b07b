"""A run with a goal. Like any run, it gives the same bytes for the same arguments."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tailrace.engines.cell import Cell
from tailrace.engines.core.limit import Limit
from tailrace.engines.core.quantities import SECOND
from tailrace.engines.goals.capacity import USUAL_PROBES, CapacitySearch
from tailrace.engines.goals.trials import Trials
from tailrace.engines.goals.unloaded import unloaded_latency_s
from tailrace.engines.result import RunResult, extended


def pursue(
    goal: dict[str, Any], seed: int | None, trace_path: Path | None, progress: Callable[[float], None]
) -> bytes:
    """`goal` has the `cell`, its `meters`, and either the measured `cpu` of a calibration, or whether the
    `unloaded` latency is wanted and a `search`'s SLO. Its mechanisms steer by the `followed` limit."""
    trials = Trials(Cell.model_validate(goal["cell"]), goal["meters"], seed, trace_path, progress)
    if trace_path and "cpu" in goal:
        from tailrace.engines.goals.calibration import CalibrationSearch  # Arrow is slow to load

        calibrated, data = CalibrationSearch(trials, trace_path, goal["cpu"]).run()
        return extended(data, {"calibrated": asdict(calibrated) | {"cpu_growth": goal.get("cpu_growth", {})}})
    search = goal["search"]
    trials.still_to_come = 3 * goal["unloaded"] + (USUAL_PROBES if search else 1)
    unloaded_s = unloaded_latency_s(trials) if goal["unloaded"] else 0.0
    trials.slo = _followed(goal, unloaded_s)
    found: dict[str, Any] = {"unloaded_s": unloaded_s} if goal["unloaded"] else {}
    if not search:
        return extended(trials.run(trials.compiled()), found)
    limits_s = search["seconds"] | {name: times * unloaded_s for name, times in search["multiples"].items()}
    capacity, data = CapacitySearch(trials, limits_s).run()
    return extended(data, found | {"capacity": asdict(capacity)})


def measured_input(goal: dict[str, Any], trace_path: Path | None, result: RunResult) -> dict[str, Any]:
    """The engine's input for the one simulation whose result `pursue` gave."""
    trials = Trials(Cell.model_validate(goal["cell"]), goal["meters"], None, trace_path, lambda share: None)
    if result.calibrated:
        from tailrace.engines.goals.calibration import with_demands

        return with_demands(trials, result.calibrated.cpu_time, result.calibrated.queueing)
    trials.slo = _followed(goal, result.unloaded_s or 0)
    return trials.compiled(load=result.capacity.load) if result.capacity else trials.compiled()


def _followed(goal: dict[str, Any], unloaded_s: float) -> Limit | None:
    """As a time, so that mechanisms aim at the very limit that the run is judged by."""
    if "followed" not in goal:
        return None
    limit = Limit.parse(goal["followed"])
    return Limit(time=limit.time or round(limit.multiple * unloaded_s * SECOND))
