"""What it costs to give work a core. The hardware switch is that of µManycore (Stojkovic, 2025, ch. 3)."""

from tailrace.engines.core.mechanisms import Mechanism, Section
from tailrace.engines.core.quantities import Count, Delay
from tailrace.engines.core.settings import Settings, assumed, published, setting

_SWITCH = Section("hardware", "switch", "What each start or resumption of work on a core costs.", "none")
_COST = "context switches"


class SoftwareSwitch(Settings):
    cost: Delay = setting(
        "5000 cycles", "One switch in software.", published("Linux's; Stojkovic, UIUC 2025, §3.3.3")
    )


class DispatcherSwitch(SoftwareSwitch):
    dispatchers: Count = setting(
        1,
        "Dispatchers in each node. They are not among its `cores`.",
        assumed("the source calls its scheduler centralized (Stojkovic, UIUC 2025, §3.4.4)"),
        ge=1,
        le=10**6,
    )


class HardwareSwitch(Settings):
    hardware_cost: Delay = setting(
        "128 cycles",
        "One switch in hardware.",
        assumed("the source aims at 128 to 256 cycles (Stojkovic, UIUC 2025, §3.3.3)"),
    )


MECHANISMS = [
    Mechanism(None, _SWITCH, policy="none", help="nothing."),
    Mechanism("software_switch", _SWITCH, SoftwareSwitch, "software", "each core makes its own.", cost=_COST),
    Mechanism(
        "dispatcher_switch",
        _SWITCH,
        DispatcherSwitch,
        "dispatcher",
        "a dispatcher makes them one at a time, while the chosen core waits.",
        cost=_COST,
    ),
    Mechanism(
        "hardware_switch",
        _SWITCH,
        HardwareSwitch,
        "hardware",
        "each core saves and restores its state in hardware.",
        owns=("contexts in hardware",),
        cost=_COST,
    ),
]
