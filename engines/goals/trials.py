"""One cell and seed, simulated with changes to its workload."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from tailrace.engines.cell import Cell, compile_cell
from tailrace.engines.core.limit import Limit
from tailrace.engines.core.quantities import SECOND
from tailrace.engines.simulate import simulate
from tailrace.engines.workload.settings import DEFAULT_REQUESTS
from tailrace.engines.workload.traces.info import StoredTrace


class Trials:
    def __init__(
        self,
        cell: Cell,
        meters: list[dict[str, Any]],
        seed: int | None,
        trace_path: Path | None,
        progress: Callable[[float], None],
    ) -> None:
        self.workload = cell.workload
        self.trace = None
        self.slo: Limit | None = None  # for the mechanisms that follow it
        self.still_to_come = 1.0  # about so many simulations, for the progress
        self._cell = cell
        self._meters = meters
        self._seed = seed
        self._trace_path = trace_path
        self._progress = progress
        self._done = 0.0
        if trace_path:
            from tailrace.engines.workload.traces.stored import read_info

            self.trace = StoredTrace(str(cell.workload.trace), read_info(trace_path))

    def rate(self, load: float) -> float:
        """Arrivals per second; 0 where they have no rate."""
        if self.trace:
            info = self.trace.info
            real = info.requests / (self.workload.sampled or info.sampled or 1)
            return load * real / info.span_s if info.span_s else 0
        arrivals = self.workload.arrivals
        return load * (arrivals.rate or 0) if arrivals and not arrivals.closed else 0

    def requests(self, load: float) -> float:
        """About how many arrive in a run."""
        spans = [(self.workload.duration or 0) / SECOND, self.trace.info.span_s if self.trace else 0]
        counts = [self.workload.requests, *(self.rate(load) * span for span in spans)]
        return min(filter(None, counts), default=DEFAULT_REQUESTS)

    def compiled(self, *, unloaded: bool = False, **changes: Any) -> dict[str, Any]:
        """Raises `InputError` beyond the limits of a run."""
        cell = self._cell.model_copy(update={"workload": self.workload.model_copy(update=changes)})
        engine_input = compile_cell(cell, self.trace, self.slo, unloaded=unloaded).engine_input
        return engine_input | {"mechanisms": engine_input["mechanisms"] + self._meters}

    def run(self, engine_input: dict[str, Any]) -> bytes:
        before, part = self._done, (1 - self._done) / max(self.still_to_come, 2)
        data = simulate(
            engine_input, self._seed, self._trace_path, lambda x: self._progress(before + part * x)
        )
        self._done += part
        self.still_to_come -= 1
        self._progress(self._done)
        return data
