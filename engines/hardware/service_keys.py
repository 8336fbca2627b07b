"""Finds a service's key wherever a workload gives it, for `Mechanism.prepare`."""

from collections.abc import Iterator
from typing import Any

from tailrace.engines.core.errors import KeyPath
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
