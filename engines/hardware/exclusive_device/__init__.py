"""Ordinary devices: each takes one offload at a time, and is so many times faster than a core."""

from tailrace.engines.core.mechanisms import Mechanism, PeakWatts
from tailrace.engines.core.parts import Part, Units
from tailrace.engines.core.quantities import Count, Duration, Number, Power
from tailrace.engines.core.settings import Settings, assumed, setting
from tailrace.engines.hardware.offloads import ANY_OFFLOAD, OFFLOAD_SHARE, warn_of_idle_keys
from tailrace.engines.hardware.sections import DEVICE

_SMALL_CARD = assumed("a round figure for a small accelerator card; measure your own")


class ExclusiveDevice(Settings):
    count: Count = setting(1, "Devices in each node, behind one queue.", ge=1, le=100_000)
    speedup: Number = setting(
        10, "How many times faster than the reference core a device works.", _SMALL_CARD, ge=0.001, le=10**6
    )
    launch: Duration = setting("20 us", "What each offload holds a device for beside its work.", _SMALL_CARD)
    idle_power: Power = setting("10 W", "What each device draws whether or not it works.", _SMALL_CARD)
    active_power: Power = setting("60 W", "What each busy device adds.", _SMALL_CARD)


def _parts(device: ExclusiveDevice) -> list[Part]:
    units = (Units("behind one queue", device.count),)
    return [Part("device", "Devices", f"{device.speedup:g}× the reference core", units=units)]


MECHANISMS = [
    Mechanism(None, DEVICE, policy="none", help="there are none."),
    Mechanism(
        "exclusive_device",
        DEVICE,
        ExclusiveDevice,
        policy="exclusive",
        help="an offload has a device to itself, in order of arrival, and holds no core.",
        owns=(ANY_OFFLOAD,),
        attributes=(OFFLOAD_SHARE,),
        peak_watts=lambda device: PeakWatts(device.count * (device.idle_power + device.active_power)),
        parts=_parts,
        prepare=lambda device, surroundings: warn_of_idle_keys(OFFLOAD_SHARE, surroundings),
    ),
]
