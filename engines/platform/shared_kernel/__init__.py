"""The lock that all work on one kernel shares (Pemberton, UC Berkeley 2022, §5.1.3.2)."""

from tailrace.engines.core.distributions import TimeDistribution
from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import SECOND
from tailrace.engines.core.settings import Settings, fitted, setting
from tailrace.engines.hardware.detours import DetourRate

_BUILD = fitted("wabashos-04, one figure for both the rate and the hold, beside a kernel build")


class SharedKernel(Settings):
    hold: TimeDistribution = setting({"exponential": "2.35 us"}, "How long an entry holds the lock.", _BUILD)


class _OfService(Settings):
    kernel_lock_rate: DetourRate = setting(
        "4260/s",
        "How often each running thread takes its kernel's lock, under `hardware.shared_kernel`. "
        "0/s for pure computation.",
        _BUILD,
    )


def _holds_fit(kernel: SharedKernel, surroundings: Surroundings) -> None:
    workload = surroundings.workload
    described = [workload.defaults, *workload.services.values(), *workload.background.values()]
    rate = max(each.kernel_lock_rate or 0 for each in described)
    if (share := rate * kernel.hold.typical() / SECOND) > 1:
        cause = (
            f"at a `kernel_lock_rate` of {rate:,g}/s a thread would hold the lock {share:,.0%} of its time"
        )
        raise InputError(cause, path=("hardware", "shared_kernel", "hold"))


MECHANISMS = [
    Mechanism(
        "shared_kernel",
        Section(
            "hardware",
            "shared_kernel",
            "The work on one kernel shares a lock, which every timer tick waits for. A node has one kernel, "
            "and with `platform.virtual_cpus` each sandbox has its own.",
            switch=True,
        ),
        SharedKernel,
        needs=("noise",),
        cost="kernel locks",
        attributes=(Attributes(_OfService),),
        draws=lambda section: True,
        prepare=_holds_fit,
    )
]
