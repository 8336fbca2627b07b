"""From an experiment's results to a file. Each writer is loaded when it is first needed."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime

from tailrace.backend.advice.schemas import Ranking, Sensitivity
from tailrace.backend.errors import ConflictError
from tailrace.backend.experiments import service as experiments
from tailrace.backend.experiments.schemas import ExperimentDetail
from tailrace.backend.experiments.views import get_detail
from tailrace.backend.reports.options import ChartWish, ReportWish, Wish
from tailrace.backend.results.schemas import Results, SideBySide
from tailrace.backend.store.store import Store

_NAME_BYTES = 100


@dataclass(frozen=True)
class File:
    name: str
    data: bytes


def load(store: Store, id: str, wish: Wish) -> tuple[ExperimentDetail, Results]:
    # The status first: one read later could call the results of fewer runs done.
    return get_detail(store, id), experiments.get_results(store, id, wish.most_services)


def render(
    experiment: ExperimentDetail, results: Results, wish: Wish, answer: Ranking | Sensitivity | None = None
) -> File:
    """`answer` is that of an experiment which was derived for advice."""
    if not any(cell.runs_done for cell in results.cells):
        reason = experiment.error or f"Its status is {experiment.status}."
        raise ConflictError(f"No run of this experiment is done, so there is nothing to report. {reason}")
    if isinstance(wish, ChartWish):
        data = _chart(experiment.created_at, results, wish)
        return File(f"{_stem(experiment)}-{wish.chart}.{wish.format}", data)
    table = f"-{wish.table}" if wish.table else ""
    return File(f"{_stem(experiment)}{table}.{wish.format}", _report(experiment, results, wish, answer))


def render_side_by_side(results: SideBySide, wish: ChartWish) -> File:
    if not any(cell.runs_done for cell in results.cells):
        raise ConflictError("No run of these cells is done, so there is nothing to draw.")
    data = _chart(max(each.created_at for each in results.origins), results, wish)
    return File(f"side-by-side-{wish.chart}.{wish.format}", data)


def _report(
    experiment: ExperimentDetail, results: Results, wish: ReportWish, answer: Ranking | Sensitivity | None
) -> bytes:
    from tailrace.backend.reports import outline, records
    from tailrace.backend.reports.view import View
    from tailrace.backend.reports.writers import html, latex, markdown, sheets, typeset

    match wish.format:
        case "json":
            return results.model_dump_json().encode()
        case "csv":
            return sheets.as_csv(records.TABLES[wish.table or "metrics"](results))
        case "parquet":
            return sheets.as_parquet(records.TABLES[wish.table or "metrics"](results))
        case "xlsx":
            return sheets.as_xlsx(records.workbook(experiment, results, answer), experiment.created_at)
        case "pdf":
            return typeset.report_pdf(outline.full(experiment, View.at(results, wish.at), answer))
        case "html":
            return html.page(outline.full(experiment, View.at(results, wish.at), answer)).encode()
        case "md":
            return markdown.text(outline.tables_only(experiment, View.at(results, wish.at), answer)).encode()
        case "tex":
            return latex.fragment(outline.tables_only(experiment, View.at(results, wish.at), answer)).encode()


def _chart(created_at: datetime, results: Results, wish: ChartWish) -> bytes:
    from tailrace.backend.reports.charts.catalog import wished_chart
    from tailrace.backend.reports.view import View
    from tailrace.backend.reports.writers import sheets, typeset

    chart = wished_chart(View.at(results, wish.at), wish)
    match wish.format:
        case "svg":
            return chart.figure.svg.encode()
        case "csv":
            return sheets.as_csv(chart.records())
        case "pdf" | "png":
            return typeset.figure_file(chart.figure, wish.format, created_at)


def _stem(experiment: ExperimentDetail) -> str:
    """The words of its name, then its id: nothing that a shell, a header or a file system reads specially."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", experiment.name)))
    short = words.encode()[:_NAME_BYTES].decode(errors="ignore")
    return f"{short.rstrip('-')}-{experiment.id}".lstrip("-")
