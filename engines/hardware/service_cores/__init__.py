"""Kernel services run on the cores of one last-level cache (Lee, Georgia Tech 2013, §3.5)."""

from typing import Literal

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.parts import Part
from tailrace.engines.core.settings import Settings, setting

_CALLS = {
    "kernel": "all kernel calls",
    "fs": "the file system",
    "net": "the network stack",
    "fsnet": "the file system and the network stack",
}


class ServiceCores(Settings):
    layout: Literal["kernel", "fs", "net", "fsnet"] = setting(
        "kernel", "What runs there. " + " ".join(f"`{name}`: {calls}." for name, calls in _CALLS.items())
    )


MECHANISMS = [
    Mechanism(
        "service_cores",
        Section(
            "hardware",
            "service_cores",
            "Kernel calls move to the cores of a node's first last-level cache. "
            "All other work keeps off them, unless `regioning` places it.",
            switch=True,
        ),
        ServiceCores,
        owns=("where kernel calls run",),
        needs=("kernel calls", "moves between caches"),
        parts=lambda cores: [
            Part("cores", "Service cores", f"the first cache's, for {_CALLS[cores.layout]}")
        ],
    )
]
