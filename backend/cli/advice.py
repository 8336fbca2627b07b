"""`tailrace rank` and `tailrace vary`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tailrace.backend.advice.schemas import RankQuestion, VaryQuestion
from tailrace.backend.cli.advice_tables import print_answer, print_proposal, size_of
from tailrace.backend.cli.run import exit_status, is_stored_id
from tailrace.backend.cli.terminal import console, plain, print_json
from tailrace.backend.client.spec import read_spec
from tailrace.backend.errors import ConflictError, NotFoundError
from tailrace.engines.core.errors import InputError, quoted

if TYPE_CHECKING:
    from tailrace.backend.client import Client

_FLAGS = {"services": "--service", "variants": "--variant", "inputs": "--input"}


def ranges_in(pairs: Sequence[str]) -> dict[str, tuple[str, str] | None]:
    ranges: dict[str, tuple[str, str] | None] = {}
    for pair in pairs:
        key, equals, ends = pair.partition("=")
        low, _, high = ends.partition("..")
        if equals and not (low.strip() and high.strip()):
            raise InputError(f"write KEY or KEY=LOW..HIGH, not {quoted(pair)}", file="--input")
        ranges[key.strip()] = (low, high) if equals else None
    return ranges


def advise(
    client: "Client",
    source: Path,
    overrides: Sequence[str],
    question: RankQuestion | VaryQuestion,
    *,
    dry_run: bool,
    as_json: bool,
) -> int:
    """Gives the exit status."""
    id = str(source)
    if not is_stored_id(source):
        experiment, results = client.run(read_spec(source, overrides), 0, use_cache=True)
        if experiment.status != "done":
            return exit_status(experiment, results)
        id = experiment.id
    elif overrides:
        raise InputError("--set needs a document: a stored experiment is not run again")
    try:
        proposal = client.propose(id, question)
    except NotFoundError:
        raise InputError("is neither a file nor the id of a stored experiment", file=id) from None
    except ConflictError as error:
        console(stderr=True).print(plain(f"Error: {error}"))
        return 1
    except InputError as error:
        if len(error.path) == 1 and (option := str(error.path[0])) in type(question).model_fields:
            raise InputError(error.cause, file=_FLAGS.get(option, f"--{option.replace('_', '-')}")) from None
        raise
    if dry_run:
        print_json(proposal) if as_json else print_proposal(console(), proposal)
        return 0
    if not as_json:
        console(stderr=True).print(plain(size_of(proposal)))
    derived, advice = client.advise(id, question)
    if as_json and advice.answer:
        print_json(advice.answer)
    elif advice.answer:
        print_answer(console(), derived, advice.answer)
    if derived.status != "done":
        console(stderr=True).print(plain(f"Error: {derived.error or 'The experiment was cancelled.'}"))
    return int(derived.status != "done")
