"""Checks a workload of service programs and arrivals, and puts it in the engine's terms."""

from itertools import product

from tailrace.engines.core.errors import InputError, quoted
from tailrace.engines.core.quantities import SECOND
from tailrace.engines.workload.arrivals import MOST_CLIENTS, Arrivals
from tailrace.engines.workload.attributes import Unread
from tailrace.engines.workload.background import background_services
from tailrace.engines.workload.call_graph import expected_totals
from tailrace.engines.workload.compiled import (
    CompiledWorkload,
    assumed_defaults,
    deployment,
    extent,
    programs_draw,
    require_service,
    suggestion,
)
from tailrace.engines.workload.settings import (
    DEFAULT_REQUESTS,
    DEMAND_KEYS,
    MOST_REQUESTS,
    MOST_SERVICES,
    Warmup,
    Workload,
)
from tailrace.engines.workload.steps import Step, walk

MOST_STEPS_IN_A_REQUEST = 100_000_000

_Programs = dict[str, list[Step]]


def compile_synthetic(workload: Workload, unread: Unread) -> CompiledWorkload:
    arrivals, services = workload.arrivals, workload.services
    if arrivals is None:
        raise InputError("give a `trace`, or `arrivals` and `services`", path=("workload",))
    if workload.sampled is not None:
        raise InputError("only a trace is sampled; `load` scales arrivals", path=("workload", "sampled"))
    for (name, service), key in product(services.items(), (*DEMAND_KEYS, "cpu_growth")):
        if getattr(service, key) is not None:
            cause = "is for a traced service; this one's steps give its times"
            raise InputError(cause, path=("workload", "services", name, key))
    programs = _programs(workload)
    mix = entry_mix(workload)
    numbers = {name: number for number, name in enumerate(programs)}
    batch = arrivals.process == "batch"
    if batch and (workload.duration or workload.load != 1):
        key = "duration" if workload.duration else "load"
        raise InputError("a batch is as many jobs as `requests` says, all at once", path=("workload", key))
    requests = workload.requests or (None if workload.duration else 1 if batch else DEFAULT_REQUESTS)
    gap = 0 if batch else _mean_gap(workload, arrivals, programs, mix)
    engine_input = {
        "arrivals": arrivals.for_engine(workload.load) | _own_warmup(workload, arrivals),
        "mix": [mix.get(name, 0) for name in programs],
        "extent": extent(workload, workload.warmup or Warmup(share=0 if batch else 0.1), requests, gap, None),
        "services": [
            workload.defaults.model_dump(exclude=unread.service)
            | deployment(service, unread)
            | {"name": name, "copies": service.copies or 1, "zipf": service.zipf or 0}
            | {"steps": [step.for_engine(numbers, unread) for step in programs[name]]}
            for name, service in services.items()
        ]
        + background_services(workload, services, unread),
    }
    choices = sum(weight > 0 for weight in mix.values()) > 1 or any(
        (each.copies or 1) > 1 for each in services.values()
    )
    return CompiledWorkload(
        engine_input,
        draws=arrivals.draws or bool(workload.warmup_rate) or choices or programs_draw(workload, unread),
        replicas=[
            (each.copies or 1, each.replicas or workload.defaults.replicas) for each in services.values()
        ],
        warnings=list(workload.unused(("workload",))),
        assumptions=assumed_defaults(
            workload, unread, lambda key: any(getattr(each, key) is None for each in services.values())
        ),
    )


def _own_warmup(workload: Workload, arrivals: Arrivals) -> dict[str, float]:
    if workload.warmup_rate is None:
        return {}
    if not (workload.warmup and workload.warmup.time and workload.duration and "rate" in arrivals.in_force()):
        cause = "needs arrivals with a `rate`, a `duration`, and a `warmup` that is given as a time"
        raise InputError(cause, path=("workload", "warmup_rate"))
    if workload.warmup_rate * workload.warmup.time / SECOND > MOST_REQUESTS:
        cause = f"more than {MOST_REQUESTS:,} requests would arrive"
        raise InputError(cause, path=("workload", "warmup_rate"))
    return {"warmup_rate": workload.warmup_rate, "warmup_time": workload.warmup.time}


def _programs(workload: Workload) -> _Programs:
    if not workload.services:
        raise InputError("give at least one service under `services`", path=("workload",))
    if (count := sum(service.copies or 1 for service in workload.services.values())) > MOST_SERVICES:
        cause = f"there are {count:,} services, copies included; the limit is {MOST_SERVICES:,}"
        raise InputError(cause, path=("workload", "services"))
    programs = {}
    for name, service in workload.services.items():
        path = ("workload", "services", name)
        if service.steps is None:
            others = [key for key, other in workload.services.items() if other.steps is not None]
            raise InputError(f"a service needs `steps`{suggestion(name, others)}", path=path)
        if service.zipf is not None and service.copies is None:
            raise InputError("`zipf` needs `copies`", path=(*path, "zipf"))
        group, mark, copy = name.rpartition("#")
        if mark and copy.isdecimal() and group in workload.services and workload.services[group].copies:
            raise InputError(f"the copies of {quoted(group)} take names of this form", path=path)
        for step_path, _, step in walk(service.steps, (*path, "steps")):
            if step.callee is not None:
                require_service(step.callee, workload.services, (*step_path, step.kind))
        programs[name] = service.steps
    for name, steps in expected_totals(programs, lambda step: 1).items():
        if not steps <= MOST_STEPS_IN_A_REQUEST:
            cause = f"one call would run about {steps:.2g} steps; the limit is {MOST_STEPS_IN_A_REQUEST:,}"
            raise InputError(cause, path=("workload", "services", name))
    return programs


def entry_mix(workload: Workload) -> dict[str, float]:
    if workload.mix is None:
        return {next(iter(workload.services)): 1}
    mix = [workload.mix] if isinstance(workload.mix, str) else workload.mix
    weights = mix if isinstance(mix, dict) else {name: float(mix.count(name)) for name in mix}
    for name in weights:
        require_service(name, workload.services, ("workload", "mix", name))
    if not any(weights.values()):
        raise InputError("give some service a weight above 0", path=("workload", "mix"))
    return weights


def _mean_gap(workload: Workload, arrivals: Arrivals, programs: _Programs, mix: dict[str, float]) -> float:
    """Nanoseconds from one arrival to the next; for a closed loop, a guess that leaves out queueing."""
    form = arrivals.for_engine(workload.load)
    if not arrivals.closed:
        gap = SECOND / max(float(form["rate"]), 1e-30)
        if arrivals.process == "bursty" and gap > 10**6 * arrivals.burst_length:
            cause = "a million bursts would pass between two arrivals; make them longer"
            raise InputError(cause, path=("workload", "arrivals", "burst_length"))
        return gap
    if form["clients"] > MOST_CLIENTS:
        cause = f"it makes {form['clients']:,} clients; the limit is {MOST_CLIENTS:,}"
        raise InputError(cause, path=("workload", "load"))
    times = expected_totals(programs, Step.typical_time, follow_sends=False)
    think = arrivals.think.typical()
    work = sum(times[name] * weight for name, weight in mix.items()) / sum(mix.values())
    fastest = max(service.speed or workload.defaults.speed for service in workload.services.values())
    if think + work / fastest < 0.5:  # it would round to 0 ns
        cause = "neither the requests nor `think` take any time, so the clock would never move"
        raise InputError(cause, path=("workload", "arrivals"))
    return (think + work) / int(form["clients"])
