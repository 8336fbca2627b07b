"""The commands that fit a workload to a trace, and set a simulation beside a recording."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from tailrace.backend.cli.flags import (
    AsJson,
    Jobs,
    OnServer,
    Overrides,
    ReadPairs,
    TraceSources,
    read_options,
)
from tailrace.backend.client import connect

app = Typer()


@app.command()
def fit(
    trace: TraceSources,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The document.  [default: standard output]"),
    ] = None,
    read: ReadPairs = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
) -> None:
    """Write an editable workload that is fitted to a trace, and say how close it comes."""
    with connect(None, computing=True, jobs=jobs) as client:
        from tailrace.backend.cli.fit import fit_and_check

        status = fit_and_check(client, trace, read_options(read), output, as_json=as_json)
    raise Exit(status)


@app.command()
def replay(
    trace: TraceSources,
    hardware: Annotated[
        str | None, Option(metavar="BASE", help="A preset, a file or a saved one.  [default: ample cores]")
    ] = None,
    platform: Annotated[str, Option(metavar="BASE", help="Likewise.")] = "ideal",
    overrides: Overrides = None,
    read: ReadPairs = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
) -> None:
    """Replay a trace, and set the simulated latency beside the recorded one."""
    with connect(None, computing=True, jobs=jobs) as client:
        from tailrace.backend.cli.fit import replay_trace

        status = replay_trace(
            client, trace, read_options(read), hardware, platform, overrides or [], as_json=as_json
        )
    raise Exit(status)


@app.command()
def calibrate(
    spec: Annotated[
        Path, Argument(metavar="SPEC", help="Its baseline is the deployment that recorded its trace.")
    ],
    cpu: Annotated[
        list[str] | None,
        Option(metavar="SERVICE=CORES", help="Its mean use then, as in 0.25, 25% or 250m; may be repeated."),
    ] = None,
    other_load: Annotated[
        float | None, Option(metavar="TIMES", help="The traffic at another time, over the recorded traffic.")
    ] = None,
    other_cpu: Annotated[
        list[str] | None,
        Option(metavar="SERVICE=CORES", help="Its mean use at that load, which tells how the use grows."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="SPEC with the times that were found.")
    ] = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    server: OnServer = None,
) -> None:
    """Tell each traced service's CPU time from its waiting and its queueing."""
    with connect(server, computing=True, jobs=jobs) as client:
        from tailrace.backend.cli.calibrate import calibrate_baseline, measured_use

        measured = measured_use(cpu or [], other_load, other_cpu or [])
        status = calibrate_baseline(client, spec, measured, output, as_json=as_json)
    raise Exit(status)
