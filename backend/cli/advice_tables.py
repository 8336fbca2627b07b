"""Advice in the terminal."""

from rich.console import Console

from tailrace.backend.advice.schemas import Proposal, Ranking, Sensitivity
from tailrace.backend.advice.tables import AnswerTable, answer_tables, limits
from tailrace.backend.cli.terminal import bare_table, plain, print_remarks
from tailrace.backend.experiments.schemas import Experiment
from tailrace.backend.text import counted


def size_of(proposal: Proposal) -> str:
    return f"This takes {counted(proposal.runs, 'run')}, of which {proposal.cached:,} are done already."


def print_proposal(out: Console, proposal: Proposal) -> None:
    _print_rows(out, AnswerTable(["Of", "Tries"], [[each.subject, each.detail] for each in proposal.trials]))
    _print_limits(out, proposal)
    out.print()
    out.print(plain(size_of(proposal)))


def print_answer(out: Console, experiment: Experiment, answer: Ranking | Sensitivity) -> None:
    out.print(plain(experiment.name, "bold"))
    out.print(plain(f"Experiment {experiment.id}. {experiment.description}", "dim"))
    out.print()
    out.print(plain(answer.sentence))
    for table in answer_tables(answer):
        out.print()
        if table.subject:
            out.print(plain(table.subject, "bold"), plain(table.sentence), sep="\n")
        _print_rows(out, table)
    _print_limits(out, answer)
    print_remarks(out, [each.message for each in answer.warnings], [])


def _print_rows(out: Console, given: AnswerTable) -> None:
    table = bare_table(header=True)
    for place, header in enumerate(given.headers):
        table.add_column(
            plain(header), justify="right" if place in given.numbers else "left", overflow="fold"
        )
    for row in given.rows:
        table.add_row(*map(plain, row))
    out.print(table)


def _print_limits(out: Console, answer: Proposal | Ranking | Sensitivity) -> None:
    out.print()
    for label, text in limits(answer):
        out.print(plain(label, "cyan"), plain(text))
