"""Cells that serve the same load under the same SLO, and how to speak of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tailrace.backend.documents.plan import Plan, PlannedCell
from tailrace.backend.experiments.labels import place_label
from tailrace.backend.results.capacity import CAPACITY
from tailrace.backend.results.formatting import format_value, mid_sentence
from tailrace.backend.results.metrics import LOST_SHARE, MISS_SHARE
from tailrace.backend.results.schemas import CellResult, Results


def rivalries(
    plan: Plan, results: Results, takes_part: Callable[[PlannedCell], bool] = lambda cell: True
) -> list[list[int]]:
    """Groups of two or more places in `cells`."""
    groups: dict[int, list[int]] = {}
    for index, cell in enumerate(plan.cells):
        if (
            takes_part(cell)
            and (cell.slo_s or cell.slo_multiples)
            and CAPACITY not in results.cells[index].metrics
        ):
            groups.setdefault(cell.contest, []).append(index)
    return [rivals for rivals in groups.values() if len(rivals) > 1]


def misses(cell: CellResult) -> float:
    return cell.metrics[MISS_SHARE.name] or 0


@dataclass(frozen=True)
class Contest:
    plan: Plan
    results: Results
    rivals: Sequence[int]

    def finished(self) -> list[int]:
        cells = self.results.cells
        return [
            each
            for each in self.rivals
            if cells[each].runs_done == cells[each].runs_planned and cells[each].slo_met is not None
        ]

    def scope(self) -> str:
        """The opening of a sentence, if it does not speak of all the experiment's cells."""
        cells, count = self.results.cells, len(self.finished())
        first = cells[self.rivals[0]]
        shared = {
            key: value
            for key, value in first.point.items()
            if all(cells[each].point[key] == value for each in self.rivals)
            and any(cell.point[key] != value for cell in cells)
        }
        at = f"at {place_label(shared)}, " if shared else ""
        if count < len(self.rivals):
            at += f"of the {count:,} of {len(self.rivals):,} cells with results, "
        return at

    def reservations(self, cell: CellResult) -> Iterator[str]:
        for each in cell.warnings:
            if each.code == "starved_service" and LOST_SHARE.name in each.metrics:
                yield each.message
        if cell.runs_meeting_slo is not None and cell.runs_meeting_slo < cell.runs_done:
            yield f"It is close: only {cell.runs_meeting_slo} of its {cell.runs_done} runs meet the SLO."

    def faults(self, cell: CellResult) -> str:
        """Why it misses the SLO."""
        labels = {each.name: each.label for each in self.results.descriptions.metrics}
        if cell.has_warning("deadlock"):
            faults = []
        elif cell.unstable:
            faults = ["it is unstable"]
        else:
            faults = [
                f"its {mid_sentence(labels[name])} is {format_value(value, 's')} "
                f"against {format_value(limit, 's')}"
                for name, limit in cell.slo_s.items()
                if (value := cell.metrics[name]) and value > limit
            ]
        if cell.lost_share:
            faults.append(f"it loses {format_value(cell.lost_share, 'share')} of the requests")
        return " and ".join(faults) or "it misses the SLO"

    def label(self, index: int) -> str:
        """By what tells it from its rivals."""
        cells = self.results.cells
        cell = cells[index]
        own = {
            key: value
            for key, value in cell.point.items()
            if any(cells[each].point[key] != value for each in self.rivals)
        }
        variant = cell.variant if len(self.results.variants) > 1 else ""
        return " at ".join(filter(None, [variant, place_label(own)])) or cell.variant
