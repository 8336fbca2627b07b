"""Checks a workload against its trace, and puts it in the engine's terms."""

from typing import Any

from tailrace.engines.core.errors import Assumption, InputError, Notice
from tailrace.engines.core.quantities import SECOND, SHARE
from tailrace.engines.workload.attributes import Unread
from tailrace.engines.workload.background import background_services
from tailrace.engines.workload.compiled import (
    CompiledWorkload,
    assumed_defaults,
    deployment,
    extent,
    programs_draw,
    require_service,
)
from tailrace.engines.workload.settings import DEMAND_KEYS, MOST_REQUESTS, Service, Warmup, Workload
from tailrace.engines.workload.traces.info import TraceInfo
from tailrace.engines.workload.traces.unseparated import unless_stated

_MOST_COPIES = 1_000_000


def compile_traced(workload: Workload, trace: TraceInfo, unread: Unread) -> CompiledWorkload:
    _refuse_what_the_trace_gives(workload, trace)
    factor = workload.load / (workload.sampled or trace.sampled or 1)
    if trace.requests * factor > MOST_REQUESTS:
        cause = f"about {trace.requests * factor:.2g} requests would arrive; the limit is {MOST_REQUESTS:,}"
        raise InputError(cause, path=("workload",))
    if factor > _MOST_COPIES:
        cause = (
            f"`load` over `sampled` asks for {factor:.2g} copies of the trace; the limit is {_MOST_COPIES:,}"
        )
        raise InputError(cause, path=("workload",))
    span = trace.span_s * SECOND
    gap = span / max(trace.requests * factor, 1)
    engine_input = {
        "replay": {
            "factor": factor,
            "defaults": workload.defaults.model_dump(exclude=unread.service),
            "services": {
                name: own
                for name, service in workload.services.items()
                if (own := deployment(service, unread) | _at_this_load(service, workload))
            },
            "background": background_services(workload, trace.service_names, unread),
            **_demands(workload, trace),
        },
        "extent": extent(workload, workload.warmup or Warmup(), workload.requests, gap, span),
    }
    named = [(1, service.replicas or workload.defaults.replicas) for service in workload.services.values()]
    shuffled = any(each.recorded_queueing is not None for each in workload.services.values())
    return CompiledWorkload(
        engine_input,
        draws=trace.drawn or factor != 1 or shuffled or programs_draw(workload, unread),
        replicas=[*named, (len(trace.service_names) - len(named), workload.defaults.replicas)],
        warnings=[*trace.warnings, *_sampling(workload, trace)],
        assumptions=[*trace.assumptions, *_assumptions(workload, trace, unread)],
    )


def _refuse_what_the_trace_gives(workload: Workload, trace: TraceInfo) -> None:
    for key in ("arrivals", "mix", "warmup_rate"):
        if getattr(workload, key) is not None:
            raise InputError("the trace gives the arrivals; `load` scales them", path=("workload", key))
    known = set(trace.service_names) if workload.services else set()
    for name, service in workload.services.items():
        path = ("workload", "services", name)
        require_service(name, known, path)
        for key in ("steps", "copies", "zipf"):
            if getattr(service, key) is not None:
                raise InputError(f"a traced service cannot take `{key}`", path=(*path, key))


def _at_this_load(service: Service, workload: Workload) -> dict[str, float]:
    if service.cpu_growth is None:
        return {}
    cheaper = float(f"{workload.load ** (1 - service.cpu_growth):.6g}")  # libraries differ in the last bit
    return {"speed": (service.speed or workload.defaults.speed) * cheaper}


def _demands(workload: Workload, trace: TraceInfo) -> dict[str, Any]:
    demands = {}
    for name, service in workload.services.items():
        if not (given := service.model_dump(include={*DEMAND_KEYS}, exclude_none=True)):
            continue
        path = ("workload", "services", name)
        if trace.drawn:
            cause = "needs a trace of single requests, and this one has counts; `cpu_share` applies"
            raise InputError(cause, path=(*path, next(iter(given))))
        if service.cpu_time is not None and service.cpu_share is not None:
            raise InputError("`cpu_time` sets the share; give one of the two", path=(*path, "cpu_share"))
        demands[name] = given
    return {"demands": demands} if demands else {}


def _sampling(workload: Workload, trace: TraceInfo) -> list[Notice]:
    if workload.sampled is not None or trace.sampled in (None, 1):
        return []
    message = (
        f"The trace records that it holds {SHARE.format(float(f'{trace.sampled:.4g}'))} of the traffic, "
        "so it is scaled up with copies shifted in time. "
        "Set workload.sampled to 100% to replay just what is there."
    )
    return [Notice("sampled", message)]


def _assumptions(workload: Workload, trace: TraceInfo, unread: Unread) -> list[Assumption]:
    def on_default(key: str) -> bool:
        own = {name for name, service in workload.services.items() if getattr(service, key) is not None}
        services = zip(trace.service_names, trace.service_memory, strict=True)
        return any(name not in own and (key != "memory" or memory is None) for name, memory in services)

    found = assumed_defaults(workload, unread, on_default)
    own = [each for each in workload.services.values() if (each.cpu_time, each.cpu_share) != (None, None)]
    if workload.defaults.cpu_share == 1 and len(own) < len(trace.service_names):
        reason = "a trace records how long work took, not how much of that time it needed a core"
        found.append(Assumption("workload.defaults.cpu_share", "100%", reason))
    if all(each.recorded_queueing is None for each in workload.services.values()):
        found += unless_stated(trace)
    return found
