"""Refuses sandboxes that cannot fit, as far as their sizes are known before a run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tailrace.engines.core.errors import InputError, quoted
from tailrace.engines.core.mechanisms import Surroundings
from tailrace.engines.core.quantities import SIZE

_PATH = ("hardware", "memory")


@dataclass(frozen=True)
class Need:
    name: str
    copies: int
    bytes: int
    given: Callable[[str], Any]  # a key of the service, or else of `workload.defaults`


def refuse_what_cannot_fit(
    surroundings: Surroundings,
    standing: Callable[[Callable[[str], Any]], int] = lambda given: 0,
    more: Callable[[str], int] = lambda name: 0,
) -> None:
    """`standing` says, from a service's keys, how many of its sandboxes run from the beginning.

    `more` gives the bytes that a mechanism adds to the `memory` of the service with that name.
    """
    memory, nodes = surroundings.hardware.memory, surroundings.hardware.nodes
    if memory is None:
        return
    needs = [replace(need, bytes=need.bytes + more(need.name)) for need in service_needs(surroundings)]
    if too_large := next((need for need in needs if need.bytes > memory), None):
        cause = f"one sandbox of {quoted(too_large.name)} takes {SIZE.format(too_large.bytes)}"
        raise InputError(f"a node is short of memory: {cause}", path=_PATH)
    total = sum(need.copies * need.bytes * standing(need.given) for need in needs)
    if total > memory * nodes:
        cause = f"the sandboxes that always run take {SIZE.format(total)}"
        raise InputError(f"{cause}, and all nodes together have {SIZE.format(memory * nodes)}", path=_PATH)


def standing_sandboxes(surroundings: Surroundings, standing: Callable[[Callable[[str], Any]], int]) -> int:
    return sum(need.copies * standing(need.given) for need in service_needs(surroundings))


def service_needs(surroundings: Surroundings) -> Iterator[Need]:
    workload, trace = surroundings.workload, surroundings.trace
    recorded = dict(zip(trace.service_names, trace.service_memory, strict=True)) if trace else {}
    for name in recorded or workload.services:
        service = workload.services.get(name)

        def given(key: str, service: Any = service) -> Any:
            own = getattr(service, key, None)
            return getattr(workload.defaults, key) if own is None else own

        size = None if service and service.memory else recorded.get(name)
        yield Need(name, (service and service.copies) or 1, size or given("memory").constant or 0, given)
