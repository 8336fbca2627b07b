"""From results to charts of lines."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, repeat

from pydantic import JsonValue

from tailrace.backend.experiments.labels import setting_text
from tailrace.backend.reports import records
from tailrace.backend.reports.charts import axes
from tailrace.backend.reports.charts.chart import Chart, label_of, look_of
from tailrace.backend.reports.charts.lines import Limit, Line, Plot, Point, draw_plots, heights
from tailrace.backend.reports.charts.svg import Canvas, Label
from tailrace.backend.reports.view import View
from tailrace.backend.results.formatting import format_value, listed, mid_sentence
from tailrace.backend.results.metrics import LATENCIES, LOST_SHARE, TIMES
from tailrace.backend.results.schemas import CellResult
from tailrace.engines.histogram import PARTS, TAILS
from tailrace.engines.result import Description

_MOST_PANELS = 12
OFF_CHART = "A triangle at the top marks a point that is unstable, or loses over 1% of its requests."


def tail(view: View, width: float) -> Chart | None:
    lines = []
    for cell in view.measured:
        if curve := cell.curve:
            bands = zip(curve.low_s or [], curve.high_s or [], strict=True)
            points = list(map(Point, curve.share, curve.latency_s, chain(bands, repeat(None))))
            lines.append(Line(label_of(cell), look_of(view, cell), points))
    if not lines:
        return None
    limits = [
        slo_limit(1 - beyond / PARTS, seconds)
        for name, beyond in TAILS.items()
        if beyond and (seconds := {cell.slo_s[name] for cell in view.measured if name in cell.slo_s})
    ]
    x = axes.percentile_axis(
        [point.x for line in lines for point in line.points] + [each.x for each in limits if each.x]
    )
    y = axes.value_axis(heights(lines) + [y for each in limits for y in each.ys], "s")
    canvas = Canvas(width)
    plot = Plot("Latency", "Percentile", x, y, lines, limits)
    draw_plots(canvas, [plot], named_at_ends=len(view.cells) > 1)
    figure = canvas.figure("Tail latency", f"{view.where()}As far as the samples reach.{bands_note([plot])}")
    return Chart(figure, view.cells, list(LATENCIES), partial(records.percentiles, view.results, view.cells))


def sweep(view: View, width: float, key: str, metric: str | None = None) -> Chart | None:
    """The headline metrics and those with a limit, along one axis. Losses flatter, so they lead."""
    x = axes.sweep_axis(tick_labels(view.axes[key]))
    along = sorted(
        (
            (spot, view.cells_at(view.point | {key: value}))
            for (spot, _), value in zip(x.ticks, view.axes[key], strict=True)
        ),
        key=lambda each: each[0],
    )
    cells = [cell for _, each in along for cell in each]
    plots = {}
    for each in sorted(view.metrics.values(), key=lambda each: each.name != LOST_SHARE.name):
        limits = {cell.slo_s.get(each.name) for cell in cells}
        if not (each.name == metric if metric else each.headline or any(limits)):
            continue
        lines = [
            Line(Label(cell.variant), look_of(view, cell), [point_of(x, at[place], each) for x, at in along])
            for place, cell in enumerate(view.cells)
        ]
        if metric or any(point.y or point.off_chart for line in lines for point in line.points):
            limit = shared_slo(cells, each.name)
            y = axes.value_axis(heights(lines) + limit, each.unit)
            marks = [slo_limit(None, limit)] if limit else []
            plots[each.name] = Plot(each.label, key, x, y, lines, marks, dotted=True)
    if not plots:
        return None
    canvas = Canvas(width)
    drawn = _panels(canvas, plots)
    if any(point.off_chart for plot in drawn for line in plot.lines for point in line.points):
        canvas.note(OFF_CHART)
    elif any(cell.unstable for cell in cells):
        canvas.note("Some points are unstable.")
    if LOST_SHARE.name not in plots and (lost := max(cell.lost_share for cell in cells)):
        canvas.note(f"Up to {format_value(lost, 'share')} of the requests are lost.")
    if any(cell.runs_done < cell.runs_planned for cell in cells):
        canvas.note("Some runs are not done.")
    figure = canvas.figure(f"Across {key}", (view.where(along=key) + bands_note(drawn).strip()).strip())
    return Chart(figure, cells, list(plots), partial(records.metrics, view.results, cells, list(plots)))


def time(view: View, width: float, metric: str | None = None) -> Chart | None:
    """A series that stays at zero in every variant gets no panel."""
    plots = {}
    for series in view.results.descriptions.series:
        lines = []
        for cell in view.measured:
            if timeline := cell.timeline:
                points = list(map(Point, timeline.time_s, timeline.values.get(series.name, [])))
                lines.append(Line(label_of(cell), look_of(view, cell), points))
        values = heights(lines)
        if values and (series.name == metric if metric else any(values)):
            x = axes.clock_axis(max(line.points[-1].x for line in lines if line.points))
            timelines = [cell.timeline for cell in view.measured if cell.timeline]
            caps = {cap for each in timelines if (cap := each.caps.get(series.name))}
            y = axes.linear_axis(max([*values, *caps]), series.unit)
            limits = [_limit("Cap", None, caps, series.unit)] if caps else []
            plots[series.name] = Plot(series.label, "Time", x, y, lines, limits)
    if not plots:
        return None
    canvas = Canvas(width)
    _panels(canvas, plots)
    figure = canvas.figure("Means over time", f"{view.where()}From the start of the measured window.")
    return Chart(
        figure, view.cells, list(plots), partial(records.timeline, view.results, view.cells, list(plots))
    )


def tick_labels(values: Sequence[JsonValue]) -> list[str]:
    """Of `{base: openwhisk}` only the name fits, if that tells the values apart."""
    brief = [
        ", ".join(map(setting_text, each.values() if isinstance(each, dict) else [each])) for each in values
    ]
    return brief if len(set(brief)) == len(brief) else list(map(setting_text, values))


def point_of(x: float, cell: CellResult, metric: Description) -> Point:
    # An overloaded run's latency tells only how long the run was.
    if metric.name in TIMES and cell.overloaded:
        return Point(x, None, off_chart=True)
    return Point(x, cell.metrics.get(metric.name), cell.intervals.get(metric.name))


def _panels(canvas: Canvas, plots: dict[str, Plot]) -> list[Plot]:
    drawn = list(plots.values())[:_MOST_PANELS]
    draw_plots(canvas, drawn)
    if rest := list(plots.values())[_MOST_PANELS:]:
        canvas.height += 6
        canvas.note(f"Not shown: {listed([mid_sentence(plot.title) for plot in rest])}.")
    return drawn


def bands_note(plots: Sequence[Plot]) -> str:
    intervals = (point.interval for plot in plots for line in plot.lines for point in line.points)
    return " Bands are 95% intervals." if any(each and each[0] != each[1] for each in intervals) else ""


def slo_limit(x: float | None, seconds: Iterable[float]) -> Limit:
    """One such as `5x` differs between variants."""
    return _limit("SLO", x, seconds, "s")


def shared_slo(cells: Iterable[CellResult], metric: str) -> list[float]:
    """The limit on a metric, if all the cells have the same."""
    limits = {cell.slo_s.get(metric) for cell in cells}
    return [each for each in limits if each and len(limits) == 1]


def _limit(name: str, x: float | None, levels: Iterable[float], unit: str) -> Limit:
    ys = sorted(levels)
    span = " to ".join(dict.fromkeys(format_value(y, unit) for y in (ys[0], ys[-1])))
    return Limit(x, ys, f"{name} {span}")
