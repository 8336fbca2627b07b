"""What a calibration found, for a terminal."""

from rich.console import Console

from tailrace.backend.cli.tables import cell_names, print_table
from tailrace.backend.cli.terminal import plain
from tailrace.backend.results.formatting import format_value
from tailrace.backend.results.schemas import Results
from tailrace.backend.text import counted

_MOST_SERVICES = 30


def print_demands(out: Console, results: Results) -> None:
    placed = [(cell, each) for cell in results.cells for each in cell.calibration[:_MOST_SERVICES]]
    if not placed:
        return
    rows = [each for _, each in placed]
    names = cell_names(results, [cell for cell, _ in placed]) | {"Service": [each.name for each in rows]}
    columns = {
        "Calls": [format_value(each.calls_per_request, "") for each in rows],
        "Recorded": [format_value(each.recorded_s, "s") for each in rows],
        "CPU": [format_value(each.cpu_time_s, "s") + (" " if each.cpu_measured else "?") for each in rows],
        "Waiting": [format_value(each.waiting_s, "s") for each in rows],
        "Queueing": [format_value(each.queueing_s, "s") for each in rows],
        "Utilization": [format_value(each.utilization, "share") for each in rows],
    }
    if any(each.cpu_growth for each in rows):
        columns["CPU growth"] = [format_value(each.cpu_growth, "") for each in rows]
    out.print()
    out.print(plain("Calibration: calls for each request, and the time of one call", "bold underline"))
    print_table(out, names, columns, beside={})
    if not all(each.cpu_measured for each in rows):
        out.print(plain("? Estimated from the trace alone.", "dim"))
    if more := sum(len(cell.calibration) for cell in results.cells) - len(rows):
        out.print(plain(f"… and {counted(more, 'more service')}; --json gives all.", "dim"))
