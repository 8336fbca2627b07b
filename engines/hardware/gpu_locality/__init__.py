"""Offloads go to the GPUs that hold their data."""

from tailrace.engines.core.mechanisms import Mechanism
from tailrace.engines.core.quantities import Count
from tailrace.engines.core.settings import Settings, setting
from tailrace.engines.hardware.gpus import GPU_ROUTER, GPUS


class Locality(Settings):
    lookahead: Count = setting(
        16,
        "A freed GPU chooses among so many of the oldest offloads, and none is passed more often.",
        ge=1,
        le=1000,
    )


MECHANISMS = [
    Mechanism(
        "gpu_locality",
        GPU_ROUTER,
        Locality,
        policy="locality",
        help="offloads and GPUs are paired by the data that is there, but no GPU idles while one waits.",
        needs=(GPUS,),
    )
]
