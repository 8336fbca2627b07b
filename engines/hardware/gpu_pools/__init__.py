"""The Exclusive policy of eTasks, KaaS's baseline (Pemberton, UC Berkeley 2022, §5.2.3.1)."""

from tailrace.engines.core.mechanisms import Mechanism
from tailrace.engines.core.quantities import Count
from tailrace.engines.core.settings import Settings, published, setting
from tailrace.engines.hardware.gpus import GPU_ROUTER, GPUS, WORKERS


class ExclusivePools(Settings):
    margin: Count = setting(
        1,
        "A pool that has a GPU takes another only from one that is larger by so many. At 1, pools of 2 and 1 "
        "trade a GPU back and forth.",
        published("Pemberton 2022, §5.2.3.1"),
        ge=1,
        le=64,
    )


MECHANISMS = [
    Mechanism(
        "gpu_pools",
        GPU_ROUTER,
        ExclusivePools,
        policy="exclusive_pools",
        help="each function has a pool of GPUs with its own workers, and takes a GPU from a larger pool.",
        owns=(WORKERS,),
        needs=(GPUS,),
    )
]
