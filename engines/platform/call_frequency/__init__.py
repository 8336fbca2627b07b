"""Each call sets the clock of its core: the baselines of EcoFaaS (Stojkovic, UIUC 2025, §10.2 and §10.6)."""

from typing import Literal

from pydantic import StrictBool

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import Duration
from tailrace.engines.core.settings import Settings, derived, setting
from tailrace.engines.hardware.frequencies import CORE_FREQUENCY, LEVELS


class CallFrequency(Settings):
    change_time: Duration = setting(
        "15 ms",
        "How long a core stops when a sandbox changes its frequency.",
        derived("the middle of 10 to 20 ms, through Linux's ACPI driver (Stojkovic, UIUC 2025, §10.2)"),
    )
    calls_ahead: Literal["run_and_block", "run"] = setting(
        "run_and_block",
        "What a call expects to wait for, of those ahead of it. `run_and_block` assumes that they keep their "
        "cores while blocked.",
    )
    run_to_completion: StrictBool = setting(
        False,
        "Whether they do: a node has one call under way for each core, beside those that await a callee.",
    )


def _check(_: object, surroundings: Surroundings) -> None:
    if surroundings.platform.virtual_cpus.enabled:
        cause = "calls run on virtual CPUs, so they cannot set a core's clock; switch one of the two off"
        raise InputError(cause, path=("platform", "call_frequency", "enabled"))


MECHANISMS = [
    Mechanism(
        "call_frequency",
        Section(
            "platform",
            "call_frequency",
            "Each call takes the frequency that meets its deadline with the least energy, and sets each core "
            "that it gets to it.",
            switch=True,
        ),
        CallFrequency,
        owns=(CORE_FREQUENCY,),
        needs=(LEVELS, "deadlines"),
        prepare=_check,
    )
]
