"""The mean latency of a workload's requests when they do not meet one another."""

import numpy as np

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.quantities import SECOND
from tailrace.engines.goals.trials import Trials
from tailrace.engines.histogram import Histogram
from tailrace.engines.result import RunResult, decode
from tailrace.engines.workload.arrivals import Arrivals
from tailrace.engines.workload.settings import Warmup

_PILOT_REQUESTS = 200
_FEWEST_REQUESTS, _MOST_REQUESTS = 1000, 100_000
_SPACING = 20  # arrivals lie so many times the slowest service's mean latency apart
_FIRST_GAP_S, _LONGEST_GAP_S = 1e-3, 10_000


def unloaded_latency_s(trials: Trials) -> float:
    """Cold starts are left out, since the wide spacing itself may cause them."""
    gap_s = _FIRST_GAP_S
    for _ in range(2):  # the first guess may overload the machine
        gap_s = min(_SPACING * _slowest_service_s(_spaced(trials, _PILOT_REQUESTS, gap_s)), _LONGEST_GAP_S)
    requests = min(max(round(trials.requests(trials.workload.load)), _FEWEST_REQUESTS), _MOST_REQUESTS)
    run = _spaced(trials, requests, gap_s)
    latencies = Histogram([run.latencies])
    if not latencies.total:
        raise InputError("no request completes on its own, so no latency is unloaded", path=("slo",))
    seconds = zip(run.causes, latencies.mean_causes_s().tolist(), strict=True)
    return float(sum(each for cause, each in seconds if cause.name != "cold_start"))


def _spaced(trials: Trials, requests: int, gap_s: float) -> RunResult:
    """Of a trace, a sample of about so many requests."""
    if trials.trace:
        share = min(1, requests / trials.trace.info.requests)
        services = {  # here `load` only samples the trace, so no call's cost may follow it
            name: each.model_copy(update={"cpu_growth": None})
            for name, each in trials.workload.services.items()
        }
        engine_input = trials.compiled(
            unloaded=True,
            background={},
            services=services,
            load=share,
            sampled=1.0,
            requests=None,
            duration=None,
            warmup=None,
        )
        engine_input["workload"]["replay"]["gap"] = round(gap_s * SECOND)
    else:
        arrivals = Arrivals.model_validate({"process": "constant", "rate": f"{1 / gap_s:.6g}/s"})
        warmup = Warmup(share=0.1)
        engine_input = trials.compiled(
            unloaded=True,
            background={},
            arrivals=arrivals,
            load=1,
            requests=requests,
            duration=None,
            warmup=warmup,
        )
    return decode(trials.run(engine_input))


def _slowest_service_s(run: RunResult) -> float:
    """It may be one that a request sends to, and does not wait for."""
    mean = next(each for each in run.service_metrics if each.description.name == "latency.mean_s")
    calls = np.maximum(1 if mean.denominator is None else mean.denominator, 1)
    return float((mean.numerator / calls).max(initial=1e-6))
