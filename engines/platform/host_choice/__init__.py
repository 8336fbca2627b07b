"""The policies of DiNOS*'s macro scheduler (Hunhoff, CU Boulder 2025, §6.7.2.3)."""

from tailrace.engines.core.mechanisms import Mechanism, Section

_SECTION = Section(
    "platform", "host_choice", "Which host of a rack gives each core and each slice.", "compact"
)
_POLICIES = {
    "fill_current": "a random host until it is full, and then another.",
    "round_robin": "each in turn.",
    "random": "any, drawn anew.",
    "least_loaded": "the one with the most free, with ties drawn at random.",
    "together": "the one with room that holds most of the sandbox, else the least loaded.",
}

MECHANISMS = [
    Mechanism(None, _SECTION, policy="compact", help="the fewest hosts that fit, evenly."),
    *(
        Mechanism(
            f"{policy}_host",
            _SECTION,
            policy=policy,
            help=help,
            needs=("a rack",),
            draws=lambda choice: choice.policy != "round_robin",
        )
        for policy, help in _POLICIES.items()
    ),
]
