"""What every device reads of a workload that has no `offload` step."""

from tailrace.engines.core.errors import KeyPath, Notice, dotted
from tailrace.engines.core.mechanisms import Attributes, Surroundings
from tailrace.engines.core.quantities import Duration, Share
from tailrace.engines.core.settings import Settings, assumed, setting


class _OfService(Settings):
    offload_share: Share = setting(
        "25%",
        "The part of each compute step that goes to a device, if no service has an `offload` step.",
        assumed("nothing says how much of the work suits a device; profile your own"),
    )
    offload_threshold: Duration = setting(
        "300 us",
        "A part that would take the core less than this stays on it.",
        assumed("about what a launch costs, so that a program would not offload less"),
    )


OFFLOAD_SHARE = Attributes(_OfService, unless_step="offload")
ANY_OFFLOAD = "where an offload runs that names no device"  # owned by a device that takes any work


def has_offload_steps(surroundings: Surroundings) -> bool:
    return any(step.kind == "offload" and path[1] == "services" for path, step in surroundings.steps)


def warn_of_idle_keys(attributes: Attributes, surroundings: Surroundings) -> None:
    """Of keys that stand in for `offload` steps, and were changed where they cannot apply."""
    workload, model = surroundings.workload, attributes.service
    places: dict[KeyPath, Settings] = {
        ("background", name): work for name, work in workload.background.items()
    }
    if has_offload_steps(surroundings):
        places |= {("defaults",): workload.defaults}
        places |= {("services", name): service for name, service in workload.services.items()}
    defaults = model()
    for place, described in places.items():
        for name in model.model_fields:
            if getattr(described, name) not in (None, getattr(defaults, name)):
                key = dotted(("workload", *place, name))
                message = f"{key} has no effect: it is for services, and only if none has an `offload` step."
                if (notice := Notice("unused_setting", message, setting=key)) not in surroundings.warnings:
                    surroundings.warnings.append(notice)
