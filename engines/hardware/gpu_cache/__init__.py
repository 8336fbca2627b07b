"""KaaS's object cache, in the host and in each GPU (Pemberton, UC Berkeley 2022, §5.2.3.1)."""

from typing import Annotated, Literal

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.parts import Part
from tailrace.engines.core.quantities import POSITIVE, SIZE, Size
from tailrace.engines.core.settings import Settings, assumed, published, setting
from tailrace.engines.hardware.gpus import SHARED_WORKER


class GpuCache(Settings):
    eviction: Literal["once_first", "lru"] = setting(
        "once_first",
        "`lru`: the least recently used object goes. `once_first`: the same, but all objects that were used "
        "only once go before any other.",
        published("Pemberton 2022, §5.2.3.1"),
    )
    object_size: Annotated[Size, POSITIVE] = setting(
        "16 MB", "A buffer is evicted in objects of this size.", assumed("about a large tensor of a model")
    )
    host_capacity: Size = setting(
        "64 GB",
        "The host's tier, in each node. It is not taken from `hardware.memory`.",
        assumed("a part of a GPU server's memory"),
    )


_HELP = "A shared executor keeps buffers in its GPU and in the host, from one offload to the next."
MECHANISMS = [
    Mechanism(
        "gpu_cache",
        Section("hardware", "gpu_cache", _HELP, switch=True),
        GpuCache,
        needs=(SHARED_WORKER,),
        parts=lambda cache: [Part("memory", "Host cache for GPUs", SIZE.format(cache.host_capacity))],
    )
]
