"""KaaS's Balance policy (Pemberton, UC Berkeley 2022, §5.2.3.1)."""

from tailrace.engines.core.mechanisms import Mechanism
from tailrace.engines.hardware.gpus import GPU_ROUTER, SHARED_WORKER

MECHANISMS = [
    Mechanism(
        "gpu_balance",
        GPU_ROUTER,
        policy="balance",
        help="one queue in order of arrival; the GPU that has been idle longest, whatever it holds.",
        needs=(SHARED_WORKER,),
    )
]
