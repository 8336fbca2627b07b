"""The tables that a person reads."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tailrace.backend.experiments.labels import setting_text
from tailrace.backend.reports.blocks import Column, Table, shown
from tailrace.backend.reports.grid import NAME_LETTERS, Grid, split, text_column
from tailrace.backend.reports.marks import Marks
from tailrace.backend.reports.options import SERVICES_ON_A_PAGE
from tailrace.backend.reports.view import View
from tailrace.backend.results.capacity import CAPACITY
from tailrace.backend.results.cost import PER_MILLION, PER_MONTH
from tailrace.backend.results.formatting import mid_sentence, scale_for
from tailrace.backend.results.metrics import (
    CORES,
    CPU_UTILIZATION,
    LOSSES,
    LOST_SHARE,
    MEAN,
    MISS_SHARE,
    P99,
    P99_DELAY,
    TIMES,
)
from tailrace.backend.results.parts import part_groups, whole_of
from tailrace.backend.results.services import LOST_CALLS
from tailrace.engines.result import Description

ENERGY = "energy.total_j"
_LATENCY = (MEAN, "latency.p50_s", P99, "latency.p999_s")
_DELAY = ("delay.mean_s", "delay.p50_s", P99_DELAY, "delay.p999_s")
_REQUESTS = ("requests.completed", *LOSSES)
_COST = (PER_MONTH.name, PER_MILLION.name)
_RESOURCES = (CORES, "throughput_rps", "power.peak_w", ENERGY, "energy.per_request_j")
_OF_SERVICES = ("calls", LOST_CALLS.name, "sandbox.cold_share", "queueing.mean_s", MEAN, P99)
_MOST_SERVICE_ROWS = 24
_MOST_SETTINGS = 60


def cost(grid: Grid) -> Iterator[Table]:
    if PER_MONTH.name in grid.view.metrics:
        ratios = [] if grid.view.searched else grid.ratios("Ratio per million", PER_MILLION.name)
        note = "In the currency of the prices; a month is extrapolated from the measured window."
        yield from grid.tables("Cost", [*grid.metrics(*_COST), *ratios, *_standing(grid)], _load(grid) + note)


def latency(grid: Grid) -> Iterator[Table]:
    def compared(metric: str) -> list[Column]:
        return [] if grid.view.searched else grid.ratios("p99 ratio", metric)

    if grid.view.searched:
        yield from grid.tables("Capacity", grid.metrics(CAPACITY) + grid.ratios("Ratio", CAPACITY))
    counts = grid.metrics("requests.completed", *_not_zero(grid, LOSSES))
    note = f"{_load(grid)}Of the completed requests; counts are means per run."
    yield from grid.tables("Latency", [*grid.times(*_LATENCY), *compared(P99), *counts], note)
    if _not_zero(grid, _DELAY):
        note = f"{_load(grid)}Latency beyond the requests’ own duration."
        yield from grid.tables("Delay", grid.times(*_DELAY) + compared(P99_DELAY), note)
    limits = []
    for name, metric in TIMES.items():
        if any(values := [cell.slo_s.get(name) for cell in grid.cells]):
            limits += [
                *grid.metrics(name),
                grid.numbers(f"Limit on {mid_sentence(metric.label)}", "s", values, ""),
            ]
    if limits:
        columns = [*limits, *grid.metrics(MISS_SHARE.name), *_standing(grid)]
        yield from grid.tables("SLO", columns, f"{_load(grid)}A lost request is over every limit.")


def causes(grid: Grid) -> Iterator[Table]:
    columns = _parts(grid, grid.view.results.descriptions.causes, "p99", P99)
    note = f"{_load(grid)}Means along the critical path, which add up to more than p99."
    return grid.tables("Where the slowest 1% spend their time", columns, note)


def resources(grid: Grid) -> Iterator[Table]:
    described = grid.view.metrics
    shares = [name for name in described if name.startswith("utilization.")]
    elsewhere = {CAPACITY, LOST_SHARE.name, MISS_SHARE.name, *_COST, *TIMES, *_REQUESTS, *_RESOURCES, *shares}
    headlines = [name for name, each in described.items() if each.headline and name not in elsewhere]
    assumed = any(cell.power_assumptions for cell in grid.cells)
    note = f"{_load(grid)}Over the measured window."
    watts = note + (" Power and energy rest on assumed watts." if assumed else "")
    yield from grid.tables("Resources", grid.metrics(*_not_zero(grid, [*_RESOURCES, *headlines])), watts)
    yield from _utilization(grid, _not_zero(grid, shares), note)
    columns = _parts(grid, grid.view.results.descriptions.energy, "energy", ENERGY)
    yield from grid.tables("Where the energy goes", columns, watts)


def services(view: View, marks: Marks) -> Iterator[Table]:
    """At the view's point: some that fare worst, then the busiest."""
    cells = view.measured
    if (total := max((cell.services_total for cell in cells), default=0)) < 2:
        return
    room = min(max(_MOST_SERVICE_ROWS // len(cells), 2), SERVICES_ON_A_PAGE)
    ranks = zip_longest(*(cell.worst_services for cell in cells))
    worst = list(dict.fromkeys(name for rank in ranks for name in rank if name))[: room // 2]
    names = list(dict.fromkeys([*worst, *(name for cell in cells for name in cell.services)]))[:room]
    rows = [(cell, name) for name in names for cell in cells if name in cell.services]
    grid = Grid(View(view.results, {}), [cell for cell, _ in rows], marks)
    described = {each.name: each for each in view.results.descriptions.service_metrics}
    columns = []
    for metric in (described[name] for name in _OF_SERVICES if name in described):
        if any(values := [cell.services[name].get(metric.name) for cell, name in rows]):
            label = "Lost calls" if metric == LOST_CALLS else metric.label
            columns.append(grid.numbers(label, metric.unit, values, metric.name))
    which = f"{len(names)} of {total:,} services: some that fare worst, then the busiest."
    note = shown(view.where()) + (which if len(names) < total else "Each call from its start to its return.")
    yield from grid.tables("Services", columns, note, names=[text_column("Service", [n for _, n in rows])])


def calibration(view: View, marks: Marks) -> Iterator[Table]:
    """At the view's point, those with the most CPU time first."""
    every = [(cell, each) for cell in view.cells for each in cell.calibration]
    if not every:
        return
    room = max(_MOST_SERVICE_ROWS // len(view.cells), 2)
    rows = [(cell, each) for cell in view.cells for each in cell.calibration[:room]]
    grid, found = Grid(View(view.results, {}), [cell for cell, _ in rows], marks), [each for _, each in rows]
    scale = scale_for("s", (each.recorded_s for each in found))

    def times(label: str, name: str, interval: str = "") -> Column:
        intervals = [getattr(each, interval) for each in found] if interval else []
        return grid.numbers(label, "s", [getattr(each, name) for each in found], "", intervals, scale)

    columns = [
        times("Recorded", "recorded_s"),
        times("CPU", "cpu_time_s", "cpu_time_interval"),
        times("Waiting", "waiting_s"),
        times("Queueing", "queueing_s", "queueing_interval"),
        grid.words("CPU use", ["given" if each.cpu_measured else "unknown" for each in found]),
    ]
    if any(each.cpu_growth for each in found):
        columns.append(grid.numbers("CPU growth", "", [each.cpu_growth for each in found], ""))
    cut = f" {len(rows)} of {len(every):,} rows; the JSON has all." if len(rows) < len(every) else ""
    names = [text_column("Service", [each.name for each in found])]
    yield from grid.tables("The time of one call", columns, f"{shown(view.where())}Means.{cut}", names=names)


def settings(view: View) -> Iterator[Table]:
    """Those in which the variants differ."""
    rows = {
        key: [
            "not set" if (value := cell.settings.get(key)) is None else setting_text(value)
            for cell in view.cells
        ]
        for key in dict.fromkeys(key for cell in view.cells for key in cell.settings)
    }
    if not (keys := [key for key, values in rows.items() if len(set(values)) > 1]):
        return
    kept = keys[:_MOST_SETTINGS]
    columns = [text_column(cell.variant, [rows[key][n] for key in kept]) for n, cell in enumerate(view.cells)]
    for table in split("Settings that differ", [text_column("Setting", kept)], columns):
        if len(kept) < len(keys):
            table.notes.append(f"The first {len(kept)} of {len(keys):,}; the document has all.")
        yield table


def _utilization(grid: Grid, names: Sequence[str], note: str) -> Iterator[Table]:
    """What only one variant has gets a table of its own."""
    owned: dict[str | None, list[str]] = {None: []}
    for name in names:
        first, *others = {cell.variant for cell in grid.cells if name in cell.metrics}
        alone = not others and len(grid.view.results.variants) > 1 and name != CPU_UTILIZATION
        owned.setdefault(first if alone else None, []).append(name)
    for variant, metrics in owned.items():
        rows = grid if variant is None else grid.of_variant(variant)
        title = "Utilization" if variant is None else f"Utilization only in {shown(variant, NAME_LETTERS)}"
        yield from rows.tables(title, rows.metrics(*metrics), note)


def _load(grid: Grid) -> str:
    return "At each cell’s own capacity. " if grid.view.searched else ""


def _not_zero(grid: Grid, names: Sequence[str]) -> list[str]:
    return [name for name in names if any(cell.metrics.get(name) for cell in grid.cells)]


def _standing(grid: Grid) -> list[Column]:
    if not any(cell.limits_met for cell in grid.cells):
        return []
    results = grid.view.results
    best = {id(results.cells[each.cell]) for each in results.cheapest if each.cell is not None}
    words = {True: "met", False: "missed", None: None}
    return [grid.words("SLO", ["met, cheapest" if id(c) in best else words[c.slo_met] for c in grid.cells])]


def _parts(grid: Grid, parts: Sequence[Description], of: str, about: str) -> list[Column]:
    wholes = [whole_of(cell, of) for cell in grid.cells]
    scale = scale_for(parts[0].unit, (max(whole.values(), default=0) for whole in wholes)) if parts else None
    return [
        grid.numbers(
            label,
            group[0].unit,
            [sum(whole.get(part.name, 0) for part in group) if whole else None for whole in wholes],
            about,
            scale=scale,
        )
        for label, group in part_groups(parts, grid.cells, of).items()
    ]
