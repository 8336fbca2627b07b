"""Lines with bands: one large plot, or small panels of the same lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from tailrace.backend.reports.charts.axes import Axis
from tailrace.backend.reports.charts.svg import (
    AXIS,
    FADED,
    FAINT,
    INK,
    LINE,
    Canvas,
    Label,
    Look,
    Spot,
    fitted,
    width_of,
)

_NARROWEST_PANEL = 200
_ROOM_FOR_NAMES = 170
_GAP = 16
_SPAN = 7
_LIMIT = Look(INK, "2 2", 0.8)


@dataclass(frozen=True)
class Point:
    x: float
    y: float | None  # none breaks the line
    interval: tuple[float, float] | None = None
    off_chart: bool = False  # marked at the top edge


@dataclass(frozen=True)
class Line:
    label: Label
    look: Look
    points: list[Point]


@dataclass(frozen=True)
class Limit:
    x: float | None  # none holds at every x
    ys: list[float]  # ascending
    text: str


@dataclass(frozen=True)
class Span:
    """A stretch of the x axis with a tick in it, drawn at the foot."""

    x: float
    low: float
    high: float
    color: str


@dataclass(frozen=True)
class Plot:
    title: str
    across: str
    x: Axis
    y: Axis
    lines: list[Line]
    limits: list[Limit] = field(default_factory=list)
    dotted: bool = False
    spans: list[Span] = field(default_factory=list)


def heights(lines: Sequence[Line]) -> list[float]:
    """What a y axis must hold. A wide interval would flatten the lines, so it is cut off instead."""
    return [point.y for line in lines for point in line.points if point.y is not None]


def draw_plots(canvas: Canvas, plots: Sequence[Plot], *, named_at_ends: bool = False) -> None:
    lines = plots[0].lines
    named = [line for line in lines if line.look != FADED]
    across = max(min(int(canvas.width // _NARROWEST_PANEL), 2 if len(plots) == 4 else len(plots)), 1)
    wide = canvas.width > 2 * _NARROWEST_PANEL
    at_ends = named_at_ends and wide and len(named) == len(lines)
    if not at_ends and (len(lines) > 1 or lines[0].label.caveat):
        others = [(Label(f"{len(lines) - len(named):,} more"), FADED)] if len(named) < len(lines) else []
        canvas.legend([*((line.label, line.look) for line in named), *others])
    names = min(max(width_of(str(line.label)) for line in lines), _ROOM_FOR_NAMES) + 30 if at_ends else 0
    width = (canvas.width - names - _GAP * (across - 1)) / across
    height = 170 if len(plots) > 1 else 270 if wide else 210
    for first in range(0, len(plots), across):
        for place, plot in enumerate(plots[first : first + across]):
            spot = draw_frame(canvas, plot, place * (width + _GAP), width, height)
            if at_ends:
                _name_ends(canvas, plot, spot, names - 30)
        canvas.height += height + (10 if plots[first + across :] else 0)


def draw_frame(
    canvas: Canvas, plot: Plot, start: float, width: float, height: float
) -> Callable[[float, float], Spot]:
    left = start + max(width_of(text) for _, text in plot.y.ticks) + 7
    right, top, bottom = start + width - 4, canvas.height + LINE + 14, canvas.height + height - 2 * LINE - 6
    inset = 12 if plot.dotted else 0
    floor = bottom - _SPAN * (len(plot.spans) + 1 if plot.spans else 0)

    def spot(x: float, y: float) -> Spot:
        across = left + inset + plot.x.place(x) * (right - left - 2 * inset)
        return across, floor - plot.y.place(y) * (floor - top)

    canvas.text(
        start + 1,
        canvas.height + LINE / 2,
        fitted(
            plot.title, 0.95 * width - sum(width_of(each.text) + 16 for each in plot.limits if each.x is None)
        ),
        bold=True,
    )
    for value, text in plot.y.ticks:
        _, y = spot(plot.x.start, value)
        canvas.rule((left, y), (right, y))
        canvas.text(left - 5, y, text, "end", FAINT)
    canvas.rule((left, bottom), (right, bottom), AXIS)
    free = start
    for value, label in sorted(plot.x.ticks):
        x, _ = spot(value, plot.y.start)
        text = fitted(label, max((right - left) / len(plot.x.ticks), 52))
        half = width_of(text) / 2
        middle = min(x, start + width - half)
        canvas.rule((x, bottom), (x, bottom + 3), AXIS)
        if middle - half >= free:
            canvas.text(middle, bottom + 11, text, "middle", FAINT)
            free = middle + half + 3
    canvas.text((left + right) / 2, bottom + 13 + LINE, fitted(plot.across, right - left), "middle", FAINT)

    for place, span in enumerate(plot.spans, 1):
        x, low, high = (spot(each, plot.y.start)[0] for each in (span.x, span.low, span.high))
        y = floor + _SPAN * place
        canvas.rule((low, y), (high, y), span.color, 2.5)
        canvas.rule((x, y - 3), (x, y + 3), span.color, 2)
    _draw_lines(canvas, plot, spot)
    for place, limit in enumerate(plot.limits):
        x, y = spot(plot.x.start if limit.x is None else limit.x, limit.ys[-1])
        if limit.x is None:
            for _, level in (spot(plot.x.start, each) for each in limit.ys):
                canvas.line([(left, level), (right, level)], _LIMIT)
            canvas.line(
                [(right - width_of(limit.text) - 16, top - 21), (right - width_of(limit.text), top - 21)],
                _LIMIT,
            )
            canvas.text(right, top - 21, limit.text, "end", FAINT)
            continue
        for _, level in (spot(limit.x, each) for each in limit.ys):
            canvas.rule((x - 7, level), (min(x + 7, right), level), INK, 2)
        # Curves rise, so there is room at the foot.
        canvas.line([(x, y), (x, bottom)], _LIMIT)
        foot = bottom - 9 - LINE * place
        if x + width_of(limit.text) < right:
            canvas.text(x + 4, foot, limit.text)
        else:
            canvas.text(x - 4, foot, limit.text, "end")
    return spot


def _draw_lines(canvas: Canvas, plot: Plot, spot: Callable[[float, float], Spot]) -> None:
    for line in plot.lines:
        for banded, run in groupby(line.points, lambda point: point.y is not None and bool(point.interval)):
            ends = [(point.x, *point.interval) for point in run if point.interval]
            if banded and line.look != FADED:
                outline = [spot(x, low) for x, low, _ in ends] + [spot(x, high) for x, _, high in ends[::-1]]
                if len(ends) > 1:
                    canvas.area(outline, line.look.color, 0.14)
                else:
                    canvas.rule(outline[0], outline[1], line.look.color)
    for place, line in sorted(enumerate(plot.lines), key=lambda each: each[1].look != FADED):
        for _, run in groupby(line.points, lambda point: point.y is None):
            spots = [spot(point.x, point.y) for point in run if point.y is not None]
            if len(spots) > 1:
                canvas.line(spots, line.look)
            for each in spots if plot.dotted or len(spots) == 1 else ():
                canvas.dot(*each, line.look.color)
        for point in line.points:
            if point.off_chart:  # side by side, so that none hides another
                shift = (place - (len(plot.lines) - 1) / 2) * min(8, 24 / len(plot.lines))
                x, top = spot(point.x, plot.y.end)
                x += shift
                canvas.area([(x - 4, top - 1), (x + 4, top - 1), (x, top - 9)], line.look.color)


def _name_ends(canvas: Canvas, plot: Plot, spot: Callable[[float, float], Spot], room: float) -> None:
    """Each name lies as near its line's end as the others allow, behind a sample of the line."""
    ends = sorted(
        ((spot(plot.x.end, line.points[-1].y or 0), line) for line in plot.lines), key=lambda each: each[0]
    )
    texts = [line.label.lines(room) for _, line in ends]
    tops, free = [], canvas.height + LINE
    for ((_, y), _), lines in zip(ends, texts, strict=True):
        tops.append(max(y, free))
        free = tops[-1] + LINE * len(lines)
    floor = spot(plot.x.end, plot.y.start)[1] + LINE
    for ((x, _), line), lines, top in reversed(list(zip(ends, texts, tops, strict=True))):
        floor = min(top, floor - LINE * len(lines))
        canvas.line([(x + 7, floor), (x + 27, floor)], line.look)
        for place, text in enumerate(lines):
            canvas.text(x + 32, floor + place * LINE, text)
