"""HardHarvest's partitioned caches and their steered replacement (Stojkovic, UIUC 2025, §4.4.2)."""

from typing import Annotated, Any

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.parts import Part
from tailrace.engines.core.quantities import POSITIVE, SHARE, Share
from tailrace.engines.core.settings import Settings, published, setting

_PATH = ("hardware", "harvest_ways")


class HarvestWays(Settings):
    share: Annotated[Share, POSITIVE] = setting(
        "50%", "The ways that a borrower may use.", published("Stojkovic, UIUC 2025, Table 4.1")
    )


def _check(_: Any, surroundings: Surroundings) -> None:
    hardware = surroundings.hardware
    if hardware.warmth.l2.enabled and (sharers := hardware.topology.cores_per_l2) > 1:
        cause = f"harvest ways need a private L2, and {sharers} cores share one"
        raise InputError(f"{cause}; set hardware.topology.cores_per_l2 to 1", path=_PATH)


MECHANISMS = [
    Mechanism(
        "harvest_ways",
        Section(
            "hardware",
            "harvest_ways",
            "A borrower uses only some ways of a core's L2, TLB and predictors, and only those are flushed.",
            switch=True,
        ),
        HarvestWays,
        owns=("cache partitions", "harvest ways"),
        needs=("warmth", "core lending"),
        parts=lambda ways: [Part("cores", "Harvest ways", f"{SHARE.format(ways.share)} of each structure")],
        prepare=_check,
    ),
    Mechanism(
        "steered_replacement",
        Section(
            "hardware",
            "steered_replacement",
            "What a service's calls share goes to the ways that no borrower uses, and so outlasts a loan.",
            switch=True,
        ),
        needs=("harvest ways",),
    ),
]
