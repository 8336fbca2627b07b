"""The calls that work makes into its kernel, by class (Lee, Georgia Tech 2013, §3.3)."""

from typing import Annotated, Any

from pydantic import AfterValidator

from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Count, Duration, Number, Share, Size
from tailrace.engines.core.settings import REQUIRED, Settings, assumed, setting
from tailrace.engines.hardware.sections import at_least_a_microsecond

_MOST_TOUCHES = 10**9
_WEB = assumed("about those of a web server that renders a small page; measure your own")


class KernelCalls(Settings):
    data: Annotated[Size, POSITIVE] = setting(
        "256 KiB",
        "The data set of each class of call, in each sandbox.",
        assumed("the source says only that it is small (Lee, Georgia Tech 2013, §3.9.1)"),
    )
    touches: Count = setting(
        100,
        "Those of a call that gives none. Their hits are part of its time.",
        assumed("a short path through the kernel"),
        ge=0,
        le=_MOST_TOUCHES,
    )


class CallsOfAClass(Settings):
    calls: Count = setting(1, "How many the step makes.", ge=0, le=10_000)
    time: Annotated[Duration, POSITIVE] = setting(REQUIRED, "The work of each, beside the step's own.")
    touches: Count | None = setting(None, "What each touches of its class's data.", ge=0, le=_MOST_TOUCHES)


class CallsByClass(Settings):
    fs: CallsOfAClass | None = setting(None, "To the file system.")
    net: CallsOfAClass | None = setting(None, "To the network stack.")
    other: CallsOfAClass | None = setting(None, "To the rest of the kernel.")


class KernelMix(Settings):
    fs: Number = setting(2, "The weight of calls to the file system.", ge=0, le=1e9)
    net: Number = setting(
        3, "That of the network stack, unless `hardware.transport` models it.", ge=0, le=1e9
    )
    other: Number = setting(1, "That of the rest of the kernel.", ge=0, le=1e9)


class _OfService(Settings):
    kernel_share: Share = setting(
        "10%", "The part of a compute step that is kernel calls, unless it gives `kernel_calls`.", _WEB
    )
    kernel_call_time: Annotated[Duration, AfterValidator(at_least_a_microsecond)] = setting(
        "25 us", "The work of each of those calls. A shorter step makes none.", _WEB
    )
    kernel_mix: KernelMix = setting({"fs": 2, "net": 3, "other": 1}, "Their classes.", _WEB)


class _OfStep(Settings):
    kernel_calls: CallsByClass | None = setting(None, "The step's calls into the kernel, evenly spaced.")


def _count_messages_once(_: object, surroundings: Surroundings) -> dict[str, Any]:
    return {"net_elsewhere": surroundings.hardware.transport.policy != "none"}


MECHANISMS = [
    Mechanism(
        "kernel_calls",
        Section(
            "hardware",
            "kernel_calls",
            "Work calls into its kernel, whose data shares the last-level caches.",
            switch=True,
        ),
        KernelCalls,
        owns=("kernel calls",),
        needs=("data sets",),
        cost="kernel calls",
        attributes=(Attributes(_OfService, _OfStep, ("compute",)),),
        draws=lambda calls: True,
        prepare=_count_messages_once,
    )
]
