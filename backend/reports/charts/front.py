"""The Pareto front of two metrics."""

from collections.abc import Iterator
from functools import partial

from tailrace.backend.experiments.labels import place_label
from tailrace.backend.reports import records
from tailrace.backend.reports.charts import axes
from tailrace.backend.reports.charts.chart import Chart, look_of
from tailrace.backend.reports.charts.lines import Plot, draw_frame
from tailrace.backend.reports.charts.plots import shared_slo, slo_limit
from tailrace.backend.reports.charts.svg import AXIS, HIGHLIGHTED, Canvas, Label, Look, width_of
from tailrace.backend.reports.view import View
from tailrace.backend.results.pareto import pareto
from tailrace.backend.results.schemas import CellResult, Pareto
from tailrace.backend.text import counted
from tailrace.engines.result import Description

_MOST_NAMED = 12


def front(
    view: View, width: float, against: str | None = None, metric: str | None = None, all_loads: bool = False
) -> Chart | None:
    found = pareto(view.results, None if all_loads else view.point, against, metric)
    cells = view.results.cells
    across, up = view.metrics[found.x], view.metrics[found.y]
    drawn = [(each, each.x, each.y) for each in found.cells if each.x is not None and each.y is not None]
    if len(drawn) < 2:
        return None
    x = axes.span_axis([x for _, x, _ in drawn], across.unit)
    slo = shared_slo((cells[each.cell] for each in found.cells), up.name)
    y = axes.span_axis([y for _, _, y in drawn] + slo, up.unit)
    canvas = Canvas(width)
    if len(view.cells) > 1:
        canvas.legend([(Label(c.variant), look_of(view, c).color) for c in view.cells[:HIGHLIGHTED]])
    height = 270 if width > 400 else 210
    plot = Plot(_titled(up), _titled(across), x, y, [], [slo_limit(None, slo)] if slo else [], dotted=True)
    spot = draw_frame(canvas, plot, 0, width, height)
    canvas.height += height + 4
    best = [(each, spot(x, y)) for each, x, y in drawn if each.standing == "front"]
    canvas.line([at for _, at in best], Look(AXIS, "4 3", 1))
    for each, *values in reversed(drawn):
        (left, top), color = spot(*values), look_of(view, cells[each.cell]).color
        if each.standing == "excluded":
            for way in (-3, 3):
                canvas.rule((left - 3, top - way), (left + 3, top + way), color, 1.4)
        else:
            canvas.dot(left, top, color, 4.2 if each.standing == "front" else 3.2)
            if each.standing == "beaten":
                canvas.dot(left, top, "#fff", 2)
    taken: list[tuple[float, float]] = []
    for number, (_, (left, top)) in enumerate(best[:_MOST_NAMED], 1):
        if all(abs(left - x) > 12 or abs(top - y) > 11 for x, y in taken):
            canvas.text(min(left + 5, width - width_of(str(number))), top - 9, str(number))
            taken.append((left, top))
    for number, (each, _) in enumerate(best[:_MOST_NAMED], 1):
        canvas.note(f"{number}: {Label(_name(view, found, cells[each.cell]), each.caveat).within(2 * width)}")
    for note in _notes(found, len(drawn)):
        canvas.note(note)

    by_cell = {id(cells[each.cell]): each for each in found.cells}

    def own(cell: CellResult) -> list[tuple[records.Row, None]]:
        each = by_cell[id(cell)]
        return [((found.x, each.x, found.y, each.y, each.standing), None)]

    rivals = [cells[each.cell] for each in found.cells]
    columns: records.Kinds = {"x_metric": str, "x": float, "y_metric": str, "y": float, "standing": str}
    figure = canvas.figure("Pareto front", "By pooled values: cells within each other’s intervals may swap.")
    return Chart(
        figure, rivals, [found.x, found.y], partial(records.by_cell, view.results, columns, own, rivals)
    )


def _titled(metric: Description) -> str:
    return f"{metric.label} ({'higher' if metric.better == 'higher' else 'lower'} is better)"


def _name(view: View, found: Pareto, cell: CellResult) -> str:
    own = {key: value for key, value in cell.point.items() if key not in found.held}
    return (
        " at ".join(filter(None, [cell.variant if view.cells[1:] else "", place_label(own)])) or cell.variant
    )


def _notes(found: Pareto, drawn: int) -> Iterator[str]:
    standings = [each.standing for each in found.cells]
    held = f"At {place_label(found.held)}. " if found.held else ""
    more = standings.count("front") - _MOST_NAMED
    yield f"{held}Filled dots are on the front{f', and {more:,} of them are not named' if more > 0 else ''}."
    if excluded := standings.count("excluded"):
        hidden = f"; {len(standings) - drawn:,} cannot be drawn" if drawn < len(standings) else ""
        yield (
            f"Kept off the front (×): {counted(excluded, 'cell')} with overload, over 1% of the requests "
            f"lost, or no value{hidden}."
        )
