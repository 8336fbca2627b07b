"""A document's text to the runs that compute it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tailrace.backend.documents import limits
from tailrace.backend.documents.assumptions import assumptions_in_force
from tailrace.backend.documents.bases import Bases, file_origin
from tailrace.backend.documents.calibration import calibration_goal
from tailrace.backend.documents.differences import differences
from tailrace.backend.documents.edits import Edit, override
from tailrace.backend.documents.expectations import StoredResults, planned_expectations
from tailrace.backend.documents.goals import Goals, Search, Slo
from tailrace.backend.documents.grid import Grid, Position
from tailrace.backend.documents.parser import parse
from tailrace.backend.documents.plan import Plan, PlannedCell, PlannedRun
from tailrace.backend.documents.remarks import add_remarks
from tailrace.backend.documents.replayed import replayed
from tailrace.backend.documents.resolved import resolved_document
from tailrace.backend.documents.saved import SavedConfigurations
from tailrace.backend.documents.schema import CELL_KEYS, Document, Header, written_out
from tailrace.backend.documents.sources import TraceSource
from tailrace.backend.documents.trace_names import TRACE_KEY, TraceNames
from tailrace.backend.documents.tree import Node, Origin
from tailrace.backend.documents.validation import unknown_key, validated
from tailrace.engines.cell import Cell, compile_cell
from tailrace.engines.core.errors import InputError
from tailrace.engines.version import engine_version
from tailrace.engines.workload.traces.info import StoredTrace

_UNNAMED = "Untitled experiment"


@dataclass(frozen=True)
class _Draft:
    """A cell whose settings are valid, each on its own."""

    position: Position
    tree: Node
    cell: Cell
    goals: Goals
    search: Search | None


def plan_experiment(
    text: str,
    *,
    file: Path | None,
    traces: TraceSource,
    overrides: Sequence[str] = (),
    saved: SavedConfigurations | None = None,
    stored: StoredResults = lambda name: None,
) -> Plan:
    """With no `file`, the document was sent to the server and may name no path. Overrides are `KEY=VALUE`."""
    bases = Bases(saved)
    changes = [edit for each in overrides for edit in override(each, Path() if file else None)]
    root = _experiment(parse(text, file_origin(file) if file else Origin(None, None)), changes, bases)
    header = validated(Header, root)
    header.name = (header.name or "").strip() or (_printable(file.stem) if file else _UNNAMED)
    grid = Grid(root, [edit for edit in changes if edit.parts[0] in CELL_KEYS], bases)
    if (runs := grid.size * header.replications) > limits.RUNS:
        cause = f"{grid.size:,} cells would take {runs:,} runs; the limit is {limits.RUNS:,}"
        raise root.error_below(cause, ("replications",))

    drafts = [_draft(grid, position, header) for position in grid]  # before any trace is imported
    names = TraceNames(traces)
    seeds = [_seed(header.seed, run) for run in range(header.replications)]
    cells = [_planned(grid, draft, names, seeds) for draft in drafts]
    given = [
        each.cell.model_dump(mode="json", exclude_unset=True, exclude_none=True) | written_out(each.goals)
        for each in drafts
    ]
    in_force = [_in_force(draft, cell) for draft, cell in zip(drafts, cells, strict=True)]
    for cell, settings in zip(cells, differences(in_force, given), strict=True):
        cell.settings = settings
    contests: dict[str, int] = {}
    for cell, settings in zip(cells, in_force, strict=True):
        cell.contest = contests.setdefault(_demand(settings, cell.trace_id), len(contests))
    add_remarks(cells, [draft.tree for draft in drafts], len(grid.variants))
    expectations = list(planned_expectations(header, root, cells, stored))
    return Plan(
        name=header.name,
        description=header.description.strip(),
        tags=header.tags or [],
        document=resolved_document(header, grid, names.ids, bases),
        configurations=bases.used,
        named_traces=names.named,
        engine=engine_version(),
        replications=header.replications,
        variants=list(grid.variants),
        cells=cells,
        expectations=expectations,
    )


def _experiment(root: Node, changes: list[Edit], bases: Bases) -> Node:
    """The top level, with its base and the overrides that concern no single cell."""
    if root.value is None:
        raise InputError("the document is empty; it needs a `workload`", file=root.origin.name)
    if not isinstance(root.value, dict):
        raise root.error("the document must be a mapping with keys such as `workload`", ())
    for edit in changes:
        root = edit.applied_to(root) if edit.parts == ("base",) else root
    root = bases.expanded(root)
    for edit in changes:
        root = root if edit.parts[0] in CELL_KEYS or edit.parts == ("base",) else edit.applied_to(root)
    for key, node in root.entries(()).items():
        if key not in Document.model_fields:
            raise unknown_key(node, (key,), list(Document.model_fields))
    return root


def _draft(grid: Grid, position: Position, header: Header) -> _Draft:
    try:
        tree = grid.tree(position.edits)
        return _Draft(position, tree, validated(Cell, tree), validated(Goals, tree), header.search)
    except InputError as error:
        raise grid.in_context(error, position) from None


def _in_force(draft: _Draft, planned: PlannedCell) -> dict[str, Any]:
    settings = written_out(draft.cell) | written_out(draft.goals)
    settings["hardware"]["cores"] = planned.engine_input["machine"]["cores"]  # a budget may have set them
    return settings


def _demand(settings: dict[str, Any], trace_id: str | None) -> str:
    """What is asked of a cell. How its services are built and sized is part of its answer."""
    workload = settings["workload"]
    extent = ("sampled", "requests", "duration", "warmup") if trace_id else ()
    load = [workload.get(key) for key in ("load", "arrivals", "mix", *extent)]
    return _hash(load, trace_id, settings.get("slo"))


def _planned(grid: Grid, draft: _Draft, names: TraceNames, seeds: list[int]) -> PlannedCell:
    cell = draft.cell
    slo, prices = draft.goals.slo or Slo(), draft.goals.prices
    goal: dict[str, Any] | None
    try:
        played = replayed(names, draft.tree, cell.workload)
        cell, trace = cell.model_copy(update={"workload": played.workload}), played.trace
        compiled = compile_cell(cell, trace, slo.on_the_tail())
        if draft.search and (draft.search.measurements or not draft.search.for_capacity):
            goal = calibration_goal(draft.search, cell, compiled, trace, slo)
        else:
            goal = _goal(slo, compiled.closed_loop, trace, searched=draft.search is not None)
        machine = compiled.engine_input["machine"]
        tariff = prices.tariff(machine["nodes"], machine["cores"], machine["memory"]) if prices else None
    except InputError as error:
        if error.file or error.line:  # in a trace's file, or at its name
            raise
        raise grid.in_context(draft.tree.error_below(error.cause, error.path), draft.position) from None
    trace_id = trace.id if trace else None
    meters = prices.meters() if prices else []
    engine_input = compiled.engine_input | {"mechanisms": compiled.engine_input["mechanisms"] + meters}
    identity = _hash(engine_input, trace_id, engine_version())
    if goal:
        if compiled.follows_slo and (limit := slo.on_the_tail()):
            goal |= {"followed": str(limit)}
        identity = _hash(identity, goal, cell.workload.load)
        engine_input = engine_input | {"goal": goal | {"cell": written_out(cell), "meters": meters}}
    drawn: Sequence[int | None] = seeds if compiled.draws or (goal and trace) else [None]
    return PlannedCell(
        variant=draft.position.variant,
        point={key: value.plain(keep_null=True) for key, value in draft.position.point.items()},
        settings={},
        engine_input=engine_input,
        trace_id=trace_id,
        runs=[PlannedRun(id=_hash(identity, seed), seed=seed) for seed in drawn],
        slo_s=slo.seconds_by_metric(),
        slo_multiples=slo.multiples_by_metric(),
        tariff=tariff,
        closed_loop=compiled.closed_loop,
        costs=list(compiled.costs),
        warnings=[*played.warnings, *compiled.warnings],
        assumptions=assumptions_in_force(compiled, draft.tree),
    )


def _goal(slo: Slo, closed_loop: bool, trace: StoredTrace | None, *, searched: bool) -> dict[str, Any] | None:
    """For a run that takes more than one simulation."""
    limits = {"seconds": slo.seconds_by_metric(), "multiples": slo.multiples_by_metric()}
    if not searched:
        return {"unloaded": True, "search": None} if limits["multiples"] else None
    if not any(limits.values()):
        raise InputError("a search for capacity needs a limit, as in slo: {p99: 10 ms}", path=("slo",))
    if closed_loop:
        cause = "a closed loop has no rate to search; use poisson arrivals, or sweep the clients"
        raise InputError(cause, path=("workload", "arrivals", "process"))
    if trace and not trace.info.span_s:
        raise InputError("all its requests arrive at once, so it has no rate to search", path=TRACE_KEY)
    return {"unloaded": bool(limits["multiples"]), "search": limits}


def _seed(experiment_seed: int, run: int) -> int:
    """Hashed, so that neighbouring experiment seeds share no run; 63 bits fit a database's integer."""
    return int(_hash(experiment_seed, run)[:16], 16) >> 1


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, allow_nan=False).encode()).hexdigest()


def _printable(file_name: str) -> str:
    """A file's name need not be valid Unicode."""
    return file_name.encode(errors="replace").decode()
