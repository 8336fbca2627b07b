"""Predicting a call's time from earlier calls, or from its input (Stojkovic, UIUC 2025, §10.5.2, §10.5.5)."""

from typing import Annotated

from tailrace.engines.core.errors import Notice
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import POSITIVE, Count, Duration, Share
from tailrace.engines.core.settings import Settings, assumed, derived, published, setting


class Profiles(Settings):
    weight: Annotated[Share, POSITIVE] = setting(
        "20%",
        "The weight of the latest call in the moving average that predicts the next.",
        assumed("the source adapts it, and does not say how"),
    )
    history: Count = setting(
        100,
        "Plans rest on the means of about so many recent calls.",
        published("Stojkovic, UIUC 2025, §10.6"),
        ge=1,
        le=10**9,
    )


class InputAware(Settings):
    error: Share = setting(
        "3.8%",
        "The mean size of a prediction's relative error, which is normal.",
        published("Stojkovic, UIUC 2025, §10.2"),
    )
    time: Duration = setting(
        "20 us",
        "The work of a prediction, for each call.",
        derived("the middle of 10 to 30 us (Stojkovic, UIUC 2025, §10.7.4)"),
    )


def _declare_oracle(input_aware: InputAware, surroundings: Surroundings) -> None:
    message = (
        "platform.input_aware is an oracle: it reads each call's true compute and waits before they happen, "
        f"with a mean error of {input_aware.error * 100:.3g}%. Switch it off to predict from history alone."
    )
    surroundings.warnings.append(Notice("oracle", message, setting="platform.input_aware.enabled"))


MECHANISMS = [
    Mechanism(
        "profiles",
        Section(
            "platform",
            "profiles",
            "The platform measures how long each function runs, blocks and queues, and predicts its next "
            "call from that. This alone changes no request.",
            switch=True,
        ),
        Profiles,
        owns=("profiles of functions",),
    ),
    Mechanism(
        "input_aware",
        Section(
            "platform",
            "input_aware",
            "An oracle in place of a model that predicts a call from its input: the true `compute` and "
            "`wait` steps of the call, with an error. All else is still predicted from history.",
            switch=True,
        ),
        InputAware,
        needs=("profiles of functions",),
        draws=lambda input_aware: input_aware.error > 0,
        prepare=_declare_oracle,
    ),
]
