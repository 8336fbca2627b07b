"""Among the cells that serve the same load, the cheapest that meets the SLO."""

import math

from tailrace.backend.documents.plan import Plan
from tailrace.backend.results.binding import what_binds
from tailrace.backend.results.contests import Contest, misses, rivalries
from tailrace.backend.results.cost import PER_MILLION, PER_MONTH
from tailrace.backend.results.formatting import format_span, format_value
from tailrace.backend.results.phrases import capitalized
from tailrace.backend.results.schemas import CellResult, Cheapest, Results


def cheapest_cells(plan: Plan, results: Results) -> list[Cheapest]:
    """One for each load at which two or more cells have prices and the same SLO."""
    contests = [
        _Contest(plan, results, each) for each in rivalries(plan, results, lambda cell: bool(cell.tariff))
    ]
    return [contest.outcome() for contest in contests if contest.ranked()]


class _Contest(Contest):
    def ranked(self) -> list[int]:
        """The finished ones, the cheapest first; of equals, the one with the fewest misses."""
        cells = self.results.cells
        return sorted(self.finished(), key=lambda each: (self._price(each), misses(cells[each])))

    def outcome(self) -> Cheapest:
        cells, ranked = self.results.cells, self.ranked()
        best = next((each for each in ranked if cells[each].slo_met), None)
        if best is None:
            failing: int | None = min(ranked, key=lambda each: misses(cells[each]))
        else:
            cheaper = [each for each in ranked if self._price(each) < self._price(best)]
            failing = min(cheaper, key=lambda each: (-self._price(each), misses(cells[each])), default=None)
        winner, loser = (None if each is None else cells[each] for each in (best, failing))
        binds, why = what_binds(winner, loser, self.results.descriptions.causes)
        evidence = [
            *([] if best is None else self.reservations(cells[best])),
            *([] if failing is None else [self._failure(failing, nearest=best is None)]),
            why,
        ]
        return Cheapest(
            rivals=[*ranked, *sorted(set(self.rivals) - set(ranked))],
            cell=best,
            failing=failing,
            per_month=winner and winner.metrics[PER_MONTH.name],
            hours=_seconds(winner or cells[ranked[0]]) / 3600,
            binds=binds,
            sentence=self._sentence(best),
            evidence=" ".join(evidence),
        )

    def _price(self, index: int) -> float:
        """By use, a candidate pays for its lost requests too, so that dropping them saves nothing."""
        cell, planned = self.results.cells[index], self.plan.cells[index]
        if planned.closed_loop:  # the faster cell gets more requests
            price = cell.metrics[PER_MILLION.name]
        else:
            price = cell.metrics[PER_MONTH.name]
            if price and cell.slo_met and planned.tariff and planned.tariff.by_metric:
                price /= 1 - cell.lost_share
        return math.inf if price is None else float(f"{price:.9g}")

    def _sentence(self, best: int | None) -> str:
        cells, at = self.results.cells, self.scope()
        if best is None:
            return capitalized(f"{at}no cell meets the SLO.")
        cell = cells[best]
        month, million = (
            format_value(cell.metrics[each.name], each.unit) for each in (PER_MONTH, PER_MILLION)
        )
        span = format_span(_seconds(cell))
        source = "traced" if self.plan.cells[best].trace_id else "simulated"
        lost = (
            f" It loses {format_value(cell.lost_share, 'share')} of the requests." if cell.lost_share else ""
        )
        return capitalized(
            f"{at}the cheapest cell that meets the SLO is {self.label(best)}: {month} a month, or {million} "
            f"per million requests, extrapolated from {span} of {source} traffic.{lost}"
        )

    def _failure(self, index: int, *, nearest: bool) -> str:
        cell = self.results.cells[index]
        month = format_value(cell.metrics[PER_MONTH.name], PER_MONTH.unit)
        which = "The nearest" if nearest else "The next cheaper"
        return f"{which} is {self.label(index)}, at {month} a month, but {self.faults(cell)}."


def _seconds(cell: CellResult) -> float:
    return cell.metrics["duration_s"] or 0
