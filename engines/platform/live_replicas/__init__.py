"""LD-NR's replicas that come and go (Hunhoff, CU Boulder 2025, §6.3.2 and §6.3.3)."""

from typing import Annotated, Any

from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Duration
from tailrace.engines.core.settings import assumed, fitted, setting
from tailrace.engines.platform.replica_set import REPLICATED_STRUCTURE, Changes, ReplicaChange, check_schedule

_PATH = ("platform", "live_replicas")


class LiveReplicas(Changes):
    dispatch: Duration = setting(
        "40 ns", "What each operation pays to find its replica.", fitted("ldnr-01, the gap to NR")
    )
    schedule: list[ReplicaChange] | None = setting(
        None,
        "Changes at set times; [] for none. If not given, the replicas follow the threads: a socket gets "
        "one at its first operation, and loses it after `idle_after`.",
        max_length=10_000,
    )
    idle_after: Annotated[Duration, POSITIVE] = setting(
        "1 s",
        "With no schedule, a replica is dropped once its socket has begun no operation for so long.",
        assumed("the library leaves the policy to its user"),
    )


def _prepare(live: LiveReplicas, surroundings: Surroundings) -> dict[str, Any]:
    if live.schedule is None:
        return {"schedule": []}
    surroundings.unread.append((*_PATH, "idle_after"))
    check_schedule(live.schedule, surroundings, _PATH)
    return {"idle_after": None}


MECHANISMS = [
    Mechanism(
        "live_replicas",
        Section(
            "platform",
            "live_replicas",
            "A structure's replicas are added and dropped while it runs. Each change freezes its operations.",
            switch=True,
        ),
        LiveReplicas,
        needs=(REPLICATED_STRUCTURE,),
        prepare=_prepare,
    )
]
