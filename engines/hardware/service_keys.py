"""Checks the keys of services wherever a workload gives them, for `Mechanism.prepare`."""

from collections.abc import Iterator
from typing import Any

from tailrace.engines.core.errors import InputError, KeyPath, quoted
from tailrace.engines.core.mechanisms import Surroundings


def given_anywhere(surroundings: Surroundings, key: str) -> Iterator[tuple[KeyPath, Any]]:
    """Each value with its place: that of the defaults, and those of services and of background work."""
    workload = surroundings.workload
    if (value := getattr(workload.defaults, key)) is not None:
        yield ("workload", "defaults", key), value
    for group in ("services", "background"):
        for name, service in getattr(workload, group).items():
            if (value := getattr(service, key)) is not None:
                yield ("workload", group, name, key), value


def require_data_set(surroundings: Surroundings, name: str, path: KeyPath) -> None:
    """`path` lies in a service or in background work, or in the defaults, which may name a set of any."""
    given = {place[1:-1]: sets for place, sets in given_anywhere(surroundings, "data_sets")}
    owners = given.values() if path[1] == "defaults" else [given.get(path[1:3], given["defaults",])]
    known = sorted({each for sets in owners for each in sets})
    if name not in known:
        cause = f"there is no data set {quoted(name)}; `data_sets` has {', '.join(map(quoted, known))}"
        raise InputError(cause, path=path)
