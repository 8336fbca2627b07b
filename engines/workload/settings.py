"""The `workload` of a document."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, create_model

from tailrace.engines.core.distributions import SizeDistribution
from tailrace.engines.core.quantities import POSITIVE, SHARE, TIME, Count, Duration, Number, Rate, Share
from tailrace.engines.core.settings import REQUIRED, Settings, assumed, setting
from tailrace.engines.workload.arrivals import Arrivals
from tailrace.engines.workload.attributes import SERVICE_FIELDS, optional
from tailrace.engines.workload.steps import Step
from tailrace.engines.workload.traces.options import ReadOptions
from tailrace.engines.workload.traces.reshaping import settings as reshaping

MOST_REQUESTS = 100_000_000_000
MOST_SERVICES = 1_000_000
DEFAULT_REQUESTS = 100_000
DEMAND_KEYS = ("cpu_time", "recorded_queueing")
LEAST_CPU_GROWTH, MOST_CPU_GROWTH = 0.25, 2


@dataclass(frozen=True)
class Warmup:
    share: float = 0
    time: int = 0

    @staticmethod
    def parse(value: object) -> "Warmup":
        if not str(value).rstrip().endswith("%"):
            try:
                return Warmup(time=int(TIME.parse(value)))
            except ValueError as error:
                raise ValueError(f"{error}; or give a share, as in 10%") from None
        if (share := SHARE.parse(value)) == 1:
            raise ValueError("a warm-up of 100% leaves nothing to measure")
        return Warmup(share=share)

    def __str__(self) -> str:
        return TIME.format(self.time) if self.time else SHARE.format(self.share)


_Warmup = Annotated[
    Warmup, PlainValidator(Warmup.parse), PlainSerializer(str, when_used="json"), TIME.schema()
]
_Replicas = Annotated[Count, Field(ge=1, le=1_000_000)]
_Cores = Annotated[Count, Field(ge=1, le=100_000_000)]
_Speed = Annotated[Number, Field(ge=1e-6, le=1e6)]

_REPLICAS = "Sandboxes of the service: how many always run, or the most that may be started."
_CORES = "The most cores that one replica may use at once; no limit if not given."
_CPU_SHARE = "The part of each compute step that needs a core; the rest is waited first."
_SPEED = "How many times faster the service's work on a core goes."
_MEMORY = "The memory of one sandbox. A distribution is drawn once for each copy."


class _Defaults(Settings):
    replicas: _Replicas | None = setting(None, _REPLICAS, common=True)
    cores: _Cores | None = setting(None, _CORES, common=True)
    cpu_share: Share = setting("100%", _CPU_SHARE, common=True, plausible=4)
    speed: _Speed = setting(1, _SPEED)
    memory: SizeDistribution = setting(
        "128 MB", _MEMORY, assumed("a common smallest size of a function"), common=True
    )


class _Service(Settings):
    steps: list[Step] | None = setting(
        None, "The program. A traced service has its steps from the trace.", common=True
    )
    copies: Count | None = setting(
        None, "Makes a population of such services; each call goes to one of them.", ge=1, le=MOST_SERVICES
    )
    zipf: Number | None = setting(
        None,
        "Copy k is called in proportion to 1 / k^zipf; all alike if not given.",
        plausible=1.25,
        ge=0,
        le=10,
    )
    replicas: _Replicas | None = setting(None, _REPLICAS, common=True)
    cores: _Cores | None = setting(None, _CORES)
    cpu_share: Share | None = setting(None, _CPU_SHARE)
    cpu_time: Duration | None = setting(
        None, "For a traced service: the mean CPU time of a call, in place of `cpu_share`."
    )
    recorded_queueing: Duration | None = setting(
        None, "For a traced service: the mean queueing that a recorded call holds, which is taken out."
    )
    cpu_growth: Number | None = setting(
        None,
        "For a traced service: its CPU use grows as `load` to this power, which is 1 if not given.",
        plausible=1.1,
        ge=LEAST_CPU_GROWTH,
        le=MOST_CPU_GROWTH,
    )
    speed: _Speed | None = setting(None, _SPEED)
    memory: SizeDistribution | None = setting(None, _MEMORY)


class _Background(Settings):
    threads: Count = setting(
        1, "Threads over all nodes; each repeats the steps for ever.", ge=1, le=100_000, common=True
    )
    steps: list[Step] = setting(REQUIRED, "One round. It cannot call a service.", min_length=1, common=True)
    replicas: _Replicas | None = setting(
        None, "Its sandboxes, where replicas always run or are autoscaled; one on each node if not given."
    )
    memory: SizeDistribution | None = setting(None, _MEMORY)


if TYPE_CHECKING:
    Defaults = _Defaults
    Service = _Service
    Background = _Background
else:
    Defaults = create_model("Defaults", __base__=_Defaults, **SERVICE_FIELDS)
    Service = create_model("Service", __base__=_Service, **optional(SERVICE_FIELDS))
    Background = create_model("Background", __base__=_Background, **optional(SERVICE_FIELDS))


class Workload(Settings):
    trace: str | None = setting(None, f"What to replay. {reshaping.TRACE}", names="trace", common=True)
    arrivals: Arrivals | None = setting(None, "How requests arrive when there is no trace.", common=True)
    load: Number = setting(
        1,
        "Scales the arrivals: the rate, the clients, or the requests of a trace on its own clock.",
        gt=0,
        le=10**6,
        common=True,
    )
    sampled: Annotated[Share, POSITIVE] | None = setting(None, reshaping.SAMPLED)
    read: ReadOptions | None = setting(None, reshaping.READ)
    window: reshaping.Window | None = setting(None, reshaping.WINDOW)
    functions: reshaping.Functions | None = setting(None, reshaping.FUNCTIONS)
    loop: reshaping.Looped | None = setting(None, reshaping.LOOP)
    mix_in: dict[str, reshaping.Track] | None = reshaping.mixed_in()
    requests: Count | None = setting(
        None,
        f"Arrivals stop after this many, warm-up included. {DEFAULT_REQUESTS:,} if nothing else ends them.",
        ge=1,
        le=MOST_REQUESTS,
        common=True,
    )
    duration: Annotated[Duration, POSITIVE] | None = setting(
        None, "Arrivals stop after this time, warm-up included.", common=True
    )
    warmup: _Warmup | None = setting(
        None,
        "A share or a time at the start whose requests do not count: 10%, or none for a trace or a batch.",
        plausible=1,
    )
    warmup_rate: Annotated[Rate, POSITIVE] | None = setting(
        None,
        "During a warm-up that is given as a time, arrivals are Poisson at this rate, whatever the `load`; "
        "`arrivals` begin after it.",
    )
    mix: dict[str, Annotated[Number, Field(ge=0, le=1e15)]] | list[str] | str | None = setting(
        None,
        "The services that requests enter by: with weights, a list of equals, or one. Else the first.",
        names="service",
    )
    defaults: Defaults = setting(
        {}, "For every service that neither the document nor the trace says more of."
    )
    services: dict[str, Service] = setting({}, "The services, by name.", common=True)
    background: dict[str, Background] = setting({}, "Work that runs beside the requests, by name.")
    max_in_flight: Count = setting(
        1_000_000,
        "A run stops as unstable when this many requests and branches are in flight. Each takes about 500 B.",
        ge=1,
        le=100_000_000,
    )

    @classmethod
    def schema_notes(cls) -> dict[str, Any]:
        return {
            "replaces": {"trace": ["base", "arrivals", "mix", "warmup_rate", "services"]},
            "brings": {"trace": ["window", "functions", "loop", "mix_in"]},
            "defaults": {"services": "defaults"},
        }
