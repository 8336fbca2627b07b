"""The benchmarks of docs/performance.md."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

from drawing import drawing_times
from executors import dispatch_cost, readers, two_workers
from measures import command_line, event_costs, instructions, peak_memory, rates, request_costs
from simulators import limit, python_peer, tailrace
from span_files import span_import
from stored import answer_times
from tables import table_import

_BOTH = {
    "Tailrace": (tailrace, 20_000_000),
    "limit": (limit, 20_000_000),
    "SimPy": (python_peer("simpy"), 500_000),
}

# A scenario is a document in scenarios/.
CASES: dict[str, Callable[[float], Iterator[str]]] = {
    "rate-q": partial(rates, "q", _BOTH | {"Ciw": (python_peer("ciw"), 100_000)}),
    "rate-f": partial(rates, "f", _BOTH | {"SimFaaS": (python_peer("simfaas"), 100_000)}),
    "instructions-q": partial(instructions, "q", 1_000_000),
    "instructions-f": partial(instructions, "f", 1_000_000),
    "instructions-accelflow": partial(instructions, "accelflow", 20_000),
    "instructions-concord": partial(instructions, "concord", 10_000),
    "instructions-dvfs": partial(instructions, "dvfs", 20_000),
    "instructions-escra": partial(instructions, "escra", 20_000),
    "instructions-freshen": partial(instructions, "freshen", 20_000),
    "instructions-ecofaas": partial(instructions, "ecofaas", 20_000),
    "instructions-kaas": partial(instructions, "kaas", 100_000),
    "instructions-knative": partial(instructions, "knative", 200_000),
    "instructions-kubernetes": partial(instructions, "kubernetes", 200_000),
    "instructions-lambda": partial(instructions, "lambda", 100_000),
    "instructions-openwhisk": partial(instructions, "openwhisk", 200_000),
    "instructions-ataru": partial(instructions, "ataru", 50_000),
    "instructions-npu": partial(instructions, "npu", 200_000),
    "instructions-wabashos": partial(instructions, "wabashos", 20_000),
    "instructions-hardharvest": partial(instructions, "hardharvest", 10_000),
    "instructions-heteromem": partial(instructions, "heteromem", 50_000),
    "instructions-ldnr": partial(instructions, "ldnr", 200_000),
    "instructions-dinos": partial(instructions, "dinos", 100_000),
    "instructions-mosaic": partial(instructions, "mosaic", 100_000),
    "instructions-mxfaas": partial(instructions, "mxfaas", 20_000),
    "instructions-nephele": partial(instructions, "nephele", 100_000),
    "instructions-os-services": partial(instructions, "os-services", 10_000),
    "instructions-paging": partial(instructions, "paging", 100_000),
    "instructions-regions": partial(instructions, "regions", 50_000),
    "instructions-retries": partial(instructions, "retries", 100_000),
    "instructions-smartoclock": partial(instructions, "smartoclock", 200_000),
    "instructions-specfaas": partial(instructions, "specfaas", 10_000),
    "instructions-villages": partial(instructions, "villages", 10_000),
    "events-villages": partial(event_costs, 150_000, 150_000, ["villages", "villages-64"]),
    "scale-fleet": partial(
        request_costs,
        10_000_000,
        ["fleet", "fleet-few-functions", "fleet-many-functions", "fleet-many-nodes"],
    ),
    "memory-q": partial(peak_memory, "q"),
    "memory-f": partial(peak_memory, "f"),
    "import-table": partial(table_import, 20_000_000),
    "import-spans": partial(span_import, 500_000),
    "list": partial(answer_times, 10_000),
    "comparison": partial(drawing_times, "comparison"),
    "team-dispatch-local": partial(dispatch_cost, "local"),
    "team-dispatch-celery": partial(dispatch_cost, "celery"),
    "team-dispatch-ray": partial(dispatch_cost, "ray"),
    "team-two-workers": two_workers,
    "team-readers": readers,
    "command-line": partial(command_line, "q", 10_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Cases: {', '.join(CASES)}.")
    parser.add_argument("filter", nargs="?", default="", help="runs the cases whose name contains this")
    parser.add_argument("--quick", action="store_true", help="a tenth of the requests: only to try a case")
    arguments = parser.parse_args()
    chosen = [name for name in CASES if arguments.filter in name]
    if not chosen:
        parser.error(f"no case has {arguments.filter!r} in its name; the cases are {', '.join(CASES)}")
    for name in chosen:
        for line in CASES[name](0.1 if arguments.quick else 1):
            print(f"{name:<28}{line}", flush=True)


if __name__ == "__main__":
    main()
