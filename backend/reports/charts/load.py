"""Latency against load, with each variant's capacity."""

from functools import partial

from tailrace.backend.reports import records
from tailrace.backend.reports.charts import axes
from tailrace.backend.reports.charts.chart import Chart, look_of
from tailrace.backend.reports.charts.lines import Line, Plot, Span, draw_plots, heights
from tailrace.backend.reports.charts.plots import OFF_CHART, bands_note, point_of, shared_slo, slo_limit
from tailrace.backend.reports.charts.svg import HIGHLIGHTED, Canvas, Label
from tailrace.backend.reports.view import View
from tailrace.backend.results.capacity import CAPACITY
from tailrace.backend.results.metrics import P99
from tailrace.backend.results.schemas import LoadCurve


def curves_at(view: View) -> list[LoadCurve]:
    cells = view.results.cells
    return [each for each in view.results.load_curves if any(view.shows(cells[n]) for n in each.cells)]


def load(view: View, width: float, metric: str | None = None) -> Chart | None:
    every, curves = view.results.cells, curves_at(view)
    cells = [every[place] for curve in curves for place in curve.cells]
    limited = [name for cell in cells for name in cell.slo_s]
    described = view.metrics.get(metric or (P99 if P99 in limited or not limited else limited[-1]))
    if not described or not any(cell.runs_done for cell in cells):
        return None
    lines, spans = [], []
    for curve in curves:
        first = every[curve.cells[0]]
        points = [point_of(x, every[n], described) for x, n in zip(curve.loads, curve.cells, strict=True)]
        lines.append(Line(Label(first.variant), look_of(view, first), points))
        if at := curve.holds_at:
            ends = (at, curve.fails_at or at) if curve.key else first.intervals.get(CAPACITY, (at, at))
            spans.append(Span(at, *ends, lines[-1].look.color))
    key = curves[0].key
    loads = [x for curve in curves for x in curve.loads] + [span.high for span in spans]
    limit = shared_slo(cells, described.name)
    plot = Plot(
        described.label,
        key or "Rate of arrivals",
        axes.value_axis(loads, curves[0].unit),
        axes.value_axis(heights(lines) + limit, described.unit),
        lines,
        [slo_limit(None, limit)] if limit else [],
        dotted=True,
        spans=spans[:HIGHLIGHTED],
    )
    canvas = Canvas(width)
    draw_plots(canvas, [plot])
    if not key:
        canvas.note("A bar at the foot is the capacity that the search found, with its 95% interval.")
    elif spans:
        held = "meets the SLO" if limited else "keeps up"
        canvas.note(f"A bar at the foot runs from the highest load that {held} to the next one tried.")
    if any(point.off_chart for line in lines for point in line.points):
        canvas.note(OFF_CHART)
    if any(cell.runs_done < cell.runs_planned for cell in cells):
        canvas.note("Some runs are not done.")
    figure = canvas.figure(
        "Latency against load", (view.where(along=key) + bands_note([plot]).strip()).strip()
    )
    names = [described.name, *([] if key else [CAPACITY])]
    return Chart(figure, cells, names, partial(records.metrics, view.results, cells, names))
