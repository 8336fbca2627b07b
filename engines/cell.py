"""One hardware, platform and workload, and its translation into what the engine reads."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tailrace.engines.core import catalogue
from tailrace.engines.core.errors import Assumption, InputError, Notice, dotted
from tailrace.engines.core.limit import Limit
from tailrace.engines.core.mechanisms import Surroundings
from tailrace.engines.core.settings import REQUIRED, Settings, setting
from tailrace.engines.hardware.budget import cores_in_force
from tailrace.engines.hardware.settings import MOST_CORES
from tailrace.engines.workload.attributes import Unread
from tailrace.engines.workload.compiled import CompiledWorkload, all_steps, unread_keys
from tailrace.engines.workload.recorded_init import with_recorded_init
from tailrace.engines.workload.settings import Workload
from tailrace.engines.workload.synthetic import compile_synthetic
from tailrace.engines.workload.traced import compile_traced
from tailrace.engines.workload.traces.info import StoredTrace

if TYPE_CHECKING:  # the mechanisms' sections exist only at run time
    from tailrace.engines.core.settings import Settings as Platform
    from tailrace.engines.hardware.settings import Machine as Hardware
else:
    from tailrace.engines.hardware.settings import Hardware
    from tailrace.engines.platform.settings import Platform

MOST_REPLICAS = 10_000_000


class Cell(Settings):
    hardware: Hardware = setting({}, "How long work takes, and what energy it costs.")
    platform: Platform = setting({}, "Where and when work runs.")
    workload: Workload = setting(REQUIRED, "The requests: a trace, or service programs with arrivals.")


@dataclass(frozen=True)
class CompiledCell:
    engine_input: dict[str, Any]
    draws: bool  # the result depends on the seed
    closed_loop: bool
    warnings: list[Notice]
    assumptions: list[Assumption]
    costs: tuple[str, ...] = ()  # those that this cell charges and another may leave out
    unread: frozenset[str] = frozenset()  # dotted keys that only mechanisms which are not in force would read
    follows_slo: bool = False


def compile_cell(
    cell: Cell, trace: StoredTrace | None, slo: Limit | None = None, *, unloaded: bool = False
) -> CompiledCell:
    """Raises `InputError` for what only the whole cell shows, such as a call to no service."""
    hardware, steps = cell.hardware, all_steps(cell.workload)
    layers = {"hardware": hardware, "platform": cell.platform}
    active = catalogue.active(layers, {step.kind for _, step in steps})
    kinds_in_services = {step.kind for path, step in steps if path[1] == "services"}
    unread = Unread.by([read for each in active for read in each.attributes_read(steps)], kinds_in_services)
    workload = (
        compile_traced(cell.workload, trace.info, unread)
        if trace
        else compile_synthetic(cell.workload, unread)
    )
    always_on = any(each.mechanism.policy == "always" for each in active)
    if always_on:
        _limit_replicas(workload, hardware.nodes)
    if trace:
        sandbox: Any = next(each.settings for each in active if each.mechanism.name == "sandbox")
        workload = with_recorded_init(
            workload, cell.workload, trace.info, used=sandbox.use_recorded_init, starts=not always_on
        )
    cores = cores_in_force(hardware, MOST_CORES)
    hardware.topology.require_cores(cores)
    surroundings = Surroundings(
        hardware, cell.platform, cell.workload, cores, trace and trace.info, steps, slo=slo, unloaded=unloaded
    )
    mechanisms = [each.for_engine(surroundings) for each in active]
    return CompiledCell(
        engine_input={
            "machine": {"nodes": hardware.nodes, "cores": cores, "clock": hardware.core.clock}
            | {"memory": hardware.memory, "speed": hardware.core.speed, **hardware.topology.model_dump()},
            "mechanisms": [each for each in mechanisms if each["name"]],
            "workload": workload.engine_input,
        },
        draws=workload.draws or any(each.draws for each in active),
        closed_loop=cell.workload.arrivals is not None and cell.workload.arrivals.closed,
        warnings=[
            *workload.warnings,
            *surroundings.warnings,
            *(notice for key, layer in layers.items() for notice in layer.unused((key,))),
        ],
        assumptions=[
            *workload.assumptions,
            *(found for each in active for found in each.settings.assumptions(each.mechanism.path)),
        ],
        costs=tuple(sorted({each.mechanism.cost for each in active if each.mechanism.cost})),
        follows_slo=any(each.mechanism.follows_slo for each in active),
        unread=frozenset(
            map(
                dotted,
                [*catalogue.idle_sections(active), *surroundings.unread, *unread_keys(cell.workload, unread)],
            )
        ),
    )


def _limit_replicas(workload: CompiledWorkload, nodes: int) -> None:
    replicas = sum(count * (each or nodes) for count, each in workload.replicas)
    if replicas > MOST_REPLICAS:
        cause = f"{replicas:,} replicas would always run; the limit is {MOST_REPLICAS:,}"
        raise InputError(f"{cause}. Set `defaults.replicas`", path=("workload",))
