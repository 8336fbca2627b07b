"""Idle cores sleep, and take time to wake."""

from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator

from tailrace.engines.core.errors import Notice
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import Count, Duration, Power
from tailrace.engines.core.settings import REQUIRED, Settings, assumed, setting
from tailrace.engines.hardware.budget import check_cores_are_few

_SLEEP = Section("hardware", "sleep", "When an idle core sleeps.", "none")


class State(Settings):
    name: str = setting(REQUIRED, "Letters and digits.", pattern=r"^[A-Za-z0-9]{1,16}$")
    residency: Duration = setting(REQUIRED, "The idle time for which it is worth entering.")
    wake_up: Duration = setting(REQUIRED, "How long the next work waits for the core.")
    power: Power = setting(REQUIRED, "What the core draws in place of `power.core_idle`, if that is more.")


def _deepening(states: list[State]) -> list[State]:
    if len({each.name.lower() for each in states}) < len(states):
        raise ValueError("two states have the same name")
    for lighter, deeper in pairwise(states):
        if deeper.residency <= lighter.residency:
            raise ValueError(f"{deeper.name} comes after {lighter.name}, so it needs a longer residency")
    return states


class Timeout(Settings):
    states: Annotated[list[State], AfterValidator(_deepening)] = setting(
        [
            {"name": "C1", "residency": "2 us", "wake_up": "2 us", "power": "1.5 W"},
            {"name": "C1E", "residency": "20 us", "wake_up": "10 us", "power": "0.9 W"},
            {"name": "C6", "residency": "600 us", "wake_up": "133 us", "power": "0.1 W"},
        ],
        "From the lightest to the deepest.",
        assumed("the times are Linux's for a Skylake server (intel_idle.c); the watts are round figures"),
        min_length=1,
        max_length=10,
    )


class Predictive(Timeout):
    history: Count = setting(
        4, "How many of its last idle periods a core remembers.", assumed("a handful"), ge=1, le=64
    )


def _check(_: Timeout, surroundings: Surroundings) -> None:
    check_cores_are_few(surroundings, ("hardware", "sleep"))
    power = surroundings.hardware.power
    if power.curve or not power.core_idle:
        why = "hardware.power.curve holds what it saves" if power.curve else "hardware.power.core_idle is 0 W"
        message = f"Sleep adds its wake-ups and saves no energy here, since {why}."
        surroundings.warnings.append(Notice("sleep_saves_nothing", message, setting="hardware.sleep.policy"))


MECHANISMS = [
    Mechanism(None, _SLEEP, policy="none", help="never."),
    Mechanism(
        "timeout_sleep",
        _SLEEP,
        Timeout,
        "timeout",
        "it enters each state once it has been idle for that state's residency.",
        needs=("core power",),
        prepare=_check,
    ),
    Mechanism(
        "predictive_sleep",
        _SLEEP,
        Predictive,
        "predictive",
        "likewise, but it begins in the deepest state that all its last idle periods were long enough for.",
        needs=("core power",),
        prepare=_check,
    ),
]
