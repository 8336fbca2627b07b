"""A request's later functions start while its earlier ones run (Stojkovic, UIUC 2025, §10.5.5)."""

from tailrace.engines.core.mechanisms import Mechanism, Section

MECHANISMS = [
    Mechanism(
        "slow_prewarming",
        Section(
            "platform",
            "slow_prewarming",
            "When a request arrives, the functions that it is expected to call and that have no sandbox "
            "start one. A start has until its function is due to begin, so it may run at a low frequency.",
            switch=True,
        ),
        needs=("deadlines", "sandboxes on demand"),
    )
]
