"""DiNOS's page tables, replicated with LD-NR (Hunhoff, CU Boulder 2025, §6.4.2.1)."""

from typing import Literal

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.settings import assumed, setting
from tailrace.engines.hardware.pages import PageSize
from tailrace.engines.platform.replica_set import Changes, Log, ReplicaChange, check_schedule


class PageTables(Log, Changes):
    replicas: Literal["with_cores", "all", "one"] = setting(
        "with_cores",
        "Which hosts have a copy: those where the sandbox has cores, all, or the first of those.",
    )
    schedule: list[ReplicaChange] = setting(
        [], "From each of these times on, only the first so many such hosts have one.", max_length=10_000
    )
    page: PageSize = setting(
        "4 KiB",
        "A copy takes 8 B for each such page of `memory`.",
        assumed("the source calls the table large"),
    )


MECHANISMS = [
    Mechanism(
        "page_tables",
        Section(
            "platform",
            "page_tables",
            "A sandbox's page table has copies on several hosts of its rack, kept in step through a log.",
            switch=True,
        ),
        PageTables,
        needs=("a rack",),
        prepare=lambda tables, around: check_schedule(tables.schedule, around, ("platform", "page_tables")),
    )
]
