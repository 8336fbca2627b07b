"""Experiments on a server."""

import io
import json
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel
from rich.progress import Progress

from tailrace.backend.advice.schemas import Advice, Proposal, RankQuestion, VaryQuestion
from tailrace.backend.client.connection import QUICK, Connection
from tailrace.backend.client.errors import ServerError
from tailrace.backend.client.packing import Packed, pack
from tailrace.backend.client.progress import progress_bar, show, show_runs, show_wait
from tailrace.backend.client.schemas import Submission
from tailrace.backend.client.spec import Spec
from tailrace.backend.documents.trace_names import files_named, names_trace
from tailrace.backend.documents.tree import Node
from tailrace.backend.documents.validation import validated
from tailrace.backend.editor.schemas import Inherited
from tailrace.backend.errors import NotFoundError
from tailrace.backend.experiments.schemas import Check, Experiment, ExperimentDetail
from tailrace.backend.results.schemas import Results
from tailrace.backend.traces.schemas import Trace, TraceList
from tailrace.engines.core.errors import InputError, dotted, quoted
from tailrace.engines.workload.traces.identity import content_id, ordered_files, unreadable
from tailrace.engines.workload.traces.options import ReadOptions

_LONGEST_PAUSE_S = 1
_Files = tuple[tuple[Path, ...], ReadOptions]


class _Health(BaseModel):
    version: str


class Remote:
    def __init__(self, server: str) -> None:
        self._server = Connection(server)

    def close(self) -> None:
        self._server.close()

    def check(self, spec: Spec) -> Check:
        with self._progress() as bar:
            return self._check(self._pack(spec, bar))

    def run(
        self, spec: Spec, most_services: int | None, *, use_cache: bool
    ) -> tuple[ExperimentDetail, Results]:
        """Submits the experiment once, and follows it to its end."""
        with self._progress() as bar:
            packed = self._pack(spec, bar)
            request = _body(packed, use_cache, **{"Idempotency-Key": secrets.token_hex(16)})
            experiment = None
            try:
                with packed.errors_placed():
                    experiment = self._server.ask(Experiment, "POST", "/client/run", **request)
                self._follow(experiment, bar)
                return self._load(experiment.id, most_services)
            except (KeyboardInterrupt, SystemExit):
                self._cancel(experiment, request)
                raise
            except NotFoundError as error:
                raise ServerError(f"The server has lost or deleted the experiment. {error}") from None
            except ServerError as error:
                if not experiment:
                    raise
                raise ServerError(f"{error} Experiment {experiment.id} stays there.") from None

    def load(self, id: str, most_services: int | None) -> tuple[ExperimentDetail, Results]:
        with self._progress():
            return self._load(id, most_services)

    def propose(self, id: str, question: RankQuestion | VaryQuestion) -> Proposal:
        with self._progress():
            path = f"/experiments/{quote(id, safe='')}"
            self._server.ask(Experiment, "GET", path)  # only a GET tells an unknown id from an older server
            return self._server.ask(Proposal, "POST", f"{path}/{question.verb}/check", json=dict(question))

    def advise(self, id: str, question: RankQuestion | VaryQuestion) -> tuple[Experiment, Advice]:
        """Submits the derived experiment once, and follows it to its end."""
        with self._progress() as bar:
            path, once = f"/experiments/{quote(id, safe='')}", {"Idempotency-Key": secrets.token_hex(16)}
            made = self._server.ask(
                Experiment, "POST", f"{path}/{question.verb}", json=dict(question), headers=once
            )
            try:
                self._follow(made, bar)
            except (KeyboardInterrupt, SystemExit):
                self._cancel(made, {})
                raise
            return self._server.ask(Experiment, "GET", f"/experiments/{made.id}"), self._advice(made.id)

    def advice(self, id: str) -> Advice:
        with self._progress():
            return self._advice(id)

    def _advice(self, id: str) -> Advice:
        return self._server.ask(Advice, "GET", f"/experiments/{quote(id, safe='')}/advice")

    def reshape(self, sources: Sequence[Path] | str, options: ReadOptions, settings: Node) -> Trace:
        """`sources` are files, or a trace of the server's."""
        with self._progress() as bar:

            def uploaded(files: Sequence[Path], read: ReadOptions) -> str:
                id = content_id(files, read)
                return self._known_as(id) or self._upload(files, read, id, bar)

            source = sources if isinstance(sources, str) else uploaded(sources, options)
            # A name may hold a slash, which no path can carry.
            named = self._server.ask(TraceList, "GET", "/traces", params={"name": source}).items
            id = next((each.id for each in named if each.name == source), quote(source, safe=""))
            if not self._known_as(id):
                cause = f"there is no stored trace {quoted(source)} on the server, and no such file here"
                raise InputError(cause)
            body = settings.plain()
            for key, track in mixed.children if (mixed := settings.child("mix_in")) else ():
                if (name := track.child("trace")) and (files := files_named(name)):
                    read = validated(ReadOptions, track.child("read") or track.holding({}))
                    body["mix_in"][key]["trace"] = uploaded(files, read)
            show(bar, "Reshaping")
            return self._server.ask(Trace, "POST", f"/traces/{id}/reshape", json=body)

    def _known_as(self, id: str) -> str | None:
        try:
            return self._server.ask(Trace, "GET", f"/traces/{id}").name
        except NotFoundError:
            return None

    @contextmanager
    def _progress(self) -> Iterator[Progress]:
        """A server that has never answered is not waited for."""
        with progress_bar("Asking the server") as bar:
            try:
                self._server.ask(_Health, "GET", "/health", patient=False, timeout=QUICK)
            except NotFoundError:
                raise ServerError(
                    f"{self._server.address} is not the address of a Tailrace server."
                ) from None
            self._server.on_outage = lambda: show(bar, "Waiting for the server")
            yield bar

    def _load(self, id: str, most_services: int | None) -> tuple[ExperimentDetail, Results]:
        path = f"/experiments/{quote(id, safe='')}"
        query = {} if most_services is None else {"services": most_services}
        detail = self._server.ask(ExperimentDetail, "GET", path)
        return detail, self._server.ask(Results, "GET", f"{path}/results", params=query)

    def _follow(self, experiment: Experiment, bar: Progress) -> None:
        pause, told = 0.05, None
        while experiment.status in ("queued", "running"):
            show_runs(bar, [experiment])
            told = show_wait(bar, experiment.waiting, told)
            time.sleep(pause)
            pause = min(1.2 * pause, _LONGEST_PAUSE_S)
            experiment = self._server.ask(Experiment, "GET", f"/experiments/{experiment.id}", timeout=QUICK)

    def _cancel(self, experiment: Experiment | None, request: dict[str, Any]) -> None:
        """If the submission had no answer yet, repeating it gives the id."""
        hasty: dict[str, Any] = {"patient": False, "timeout": QUICK}
        with suppress(ServerError, InputError):
            experiment = experiment or self._server.ask(Experiment, "POST", "/client/run", **request, **hasty)
            self._server.ask(Experiment, "POST", f"/experiments/{experiment.id}/cancel", **hasty)

    def _check(self, packed: Packed) -> Check:
        with packed.errors_placed():
            return self._server.ask(Check, "POST", "/client/check", **_body(packed))

    def _pack(self, spec: Spec, bar: Progress) -> Packed:
        """Uploads the traces that the server lacks, once the document has no other fault."""
        names: dict[_Files, str] = {}
        lacking: dict[_Files, str] = {}

        def name_of(sources: tuple[Path, ...], options: ReadOptions) -> str:
            if (key := (sources, options)) not in names:
                show(bar, f"Reading {sources[0].name}")
                id = content_id(sources, options)
                names[key] = self._known_as(id) or lacking.setdefault(key, id)
            return names[key]

        packed = pack(spec, name_of, self._saved_workload)
        if not lacking:
            return packed
        try:
            self._check(packed)
        except InputError as error:
            if not names_trace(tuple(dotted(error.path).split("."))):
                raise
        names |= {key: self._upload(*key, id, bar) for key, id in lacking.items()}
        return pack(spec, name_of, self._saved_workload)

    def _saved_workload(self, base: str) -> object:
        """It may say how to read a local file."""
        try:
            return self._server.ask(Inherited, "GET", "/inherited", params={"workload": base}).document[
                "workload"
            ]
        except InputError:
            return {}  # the document's check says so, with the place

    def _upload(self, paths: Sequence[Path], options: ReadOptions, id: str, bar: Progress) -> str:
        path = paths[0]
        with ExitStack() as stack:

            def report() -> None:
                sent = sum(file.tell() for file in files)
                show(bar, f"{'Uploading' if sent < total else 'Importing'} {path.name}", sent, total)

            try:
                sources = ordered_files(paths)
                files = [stack.enter_context(_Watched(each, report)) for each in sources]
                total = sum(each.stat().st_size for each in sources)
            except OSError as error:
                raise unreadable(path, error) from None
            # As in a local run, the bare name stays free: a document whose file is missing would get this.
            name = f"{_unicode(path.resolve().name)[:200]} ({id[:8]})"
            parts = [
                ("files", (_unicode(each.name), file)) for each, file in zip(sources, files, strict=True)
            ]
            fields = {"name": name, "read": json.dumps(options.given())}
            try:
                return self._server.ask(Trace, "POST", "/traces", files=parts, data=fields).name
            except InputError as error:
                error.file = error.file or str(path)
                raise


class _Watched(io.FileIO):
    def __init__(self, path: Path, report: Callable[[], None]) -> None:
        super().__init__(path)
        self._report = report

    def read(self, size: int | None = -1, /) -> bytes:
        self._report()
        return super().read(size)


def _body(packed: Packed, use_cache: bool = True, **headers: str) -> dict[str, Any]:
    sent = Submission.model_construct(text=packed.text, overrides=packed.overrides, use_cache=use_cache)
    return {"content": json.dumps(dict(sent)), "headers": {"Content-Type": "application/json", **headers}}


def _unicode(file_name: str) -> str:
    return file_name.encode(errors="replace").decode()
