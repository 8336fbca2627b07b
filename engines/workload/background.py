"""Checks the work that runs beside the requests, and puts it in the engine's terms."""

from collections.abc import Collection
from typing import Any

from tailrace.engines.core.errors import InputError
from tailrace.engines.workload.attributes import Unread
from tailrace.engines.workload.compiled import deployment
from tailrace.engines.workload.settings import Workload
from tailrace.engines.workload.steps import walk


def background_services(
    workload: Workload, services: Collection[str], unread: Unread
) -> list[dict[str, Any]]:
    """To the engine each is one more service, which its threads call."""
    groups = []
    for name, work in workload.background.items():
        path = ("workload", "background", name)
        if name in services:
            raise InputError("a service has this name already", path=path)
        steps = list(walk(work.steps, (*path, "steps")))
        for step_path, _, step in steps:
            if step.callee is not None:
                raise InputError("background work cannot call a service", path=(*step_path, step.kind))
        if not any(times * step.typical_time() for _, times, step in steps):
            raise InputError("a round takes no time, so the clock would never move", path=(*path, "steps"))
        groups.append(
            workload.defaults.model_dump(exclude=unread.service)
            | deployment(work, unread)
            | {"name": name, "copies": 1, "zipf": 0, "cores": None}
            | {"replicas": work.replicas, "threads": work.threads}
            | {"steps": [step.for_engine({}, unread) for step in work.steps]}
        )
    return groups
