"""freshen (Hunhoff, CU Boulder 2025, ch. 4): a hook that prepares a sandbox for a predicted call."""

from typing import Any, Literal

from pydantic import StrictBool

from tailrace.engines.core.errors import InputError, Notice
from tailrace.engines.core.mechanisms import Mechanism, Section, Surroundings
from tailrace.engines.core.quantities import Count, Duration, Share
from tailrace.engines.core.settings import Settings, assumed, setting
from tailrace.engines.platform.accesses import round_trip, warn_without_accesses


class SandboxCache(Settings):
    time_to_live: Duration = setting(
        "10 s", "How long a copy is used without asking.", assumed("the source leaves it to the developer")
    )
    revalidate: StrictBool = setting(
        False, "After that, a round trip asks for the version, and only changed data is fetched again."
    )


class Freshen(Settings):
    at: Literal["chain", "trigger", "arrival"] = setting(
        "chain",
        "When the hook runs: as a likely caller starts, as it triggers the call, or as the call arrives. "
        "A call that was not predicted gets it on arrival.",
    )
    lookahead: Count = setting(1, "How many calls ahead `chain` predicts.", ge=1, le=100)
    confidence: Share = setting(
        "50%",
        "`chain` predicts a call that has followed at least this often.",
        assumed("the source gives no rule"),
    )
    warm: StrictBool = setting(True, "It opens connections and widens their windows.")
    prefetch: StrictBool = setting(True, "It fetches data of constant keys into the sandbox's cache.")
    blocking: StrictBool = setting(False, "A call waits for the whole hook, not only for what it needs.")
    work: Duration = setting("200 us", "Its work on a core for each resource.", assumed("a few system calls"))


def _cache(_: object, surroundings: Surroundings) -> dict[str, Any]:
    warn_without_accesses("platform.sandbox_cache", surroundings)
    return {"round_trip": round_trip(surroundings)}


def _has_what_it_acts_on(freshen: Any, surroundings: Surroundings) -> None:
    for action, section in (("warm", "connections"), ("prefetch", "sandbox_cache")):
        if getattr(freshen, action) and not getattr(surroundings.platform, section).enabled:
            cause = f"needs platform.{section}.enabled: true, for the baseline too; or set it to false"
            raise InputError(cause, path=("platform", "freshen", action))
    if surroundings.platform.workflow_sandbox.enabled:
        message = (
            "platform.workflow_sandbox runs each function in its caller's sandbox, which no hook prepares; "
            "only a workflow's first function gets its hook, on arrival."
        )
        surroundings.warnings.append(Notice("overridden", message, setting="platform.freshen"))


MECHANISMS = [
    Mechanism(
        "sandbox_cache",
        Section(
            "platform", "sandbox_cache", "Each sandbox keeps what it reads under constant keys.", switch=True
        ),
        SandboxCache,
        prepare=_cache,
    ),
    Mechanism(
        "freshen",
        Section("platform", "freshen", "A hook prepares connections and data before a call.", switch=True),
        Freshen,
        prepare=_has_what_it_acts_on,
    ),
]
