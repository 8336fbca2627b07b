"""How the requests of a synthetic workload arrive."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, model_validator

from tailrace.engines.core.distributions import TimeDistribution
from tailrace.engines.core.quantities import POSITIVE, Count, Duration, Number, Rate, Share
from tailrace.engines.core.settings import Alternatives, setting

MOST_CLIENTS = 1_000_000
_MOST_STAGGERED_PEAK = 1000  # over the mean rate; so many arrivals are drawn for each that is kept

_SPELLINGS = BeforeValidator(
    lambda name: "closed_loop" if name in ("closed loop", "closed-loop", "closed") else name
)


class Arrivals(Alternatives):
    selector = "process"
    applies: ClassVar = {
        "poisson": ("rate",),
        "constant": ("rate",),
        "bursty": ("rate", "burst_factor", "burst_share", "burst_length", "burst_timing", "peaks"),
        "diurnal": ("rate", "period", "amplitude", "peaks"),
        "closed_loop": ("clients", "think"),
        "batch": (),
    }

    process: Annotated[
        Literal["poisson", "constant", "bursty", "diurnal", "closed_loop", "batch"], _SPELLINGS
    ] = setting(
        "poisson",
        "`poisson`: independent arrivals. `constant`: evenly spaced. `bursty`: Poisson that switches "
        "between a calm rate and a burst rate. `diurnal`: Poisson whose rate follows a sine. "
        "`closed_loop`: clients that each wait for their reply. "
        "`batch`: all `requests` (one if not given) at once; the result is `batch.makespan_s`.",
    )
    rate: Annotated[Rate, POSITIVE] | None = setting(None, "The mean rate, over all nodes.")
    burst_factor: Number = setting(10, "The rate in a burst over the calm rate.", ge=1, le=10**6)
    burst_share: Annotated[Share, POSITIVE] = setting("10%", "The share of time that is spent in bursts.")
    burst_length: Annotated[Duration, POSITIVE] = setting("1 s", "The mean length of a burst.")
    burst_timing: Literal["random", "regular"] = setting(
        "random", "Whether the lengths of bursts and calms are exponential, or fixed with a calm first."
    )
    period: Annotated[Duration, POSITIVE] = setting("1 d", "The time from one peak to the next.")
    amplitude: Share = setting("50%", "How far the peak lies above the mean rate.")
    peaks: Literal["together", "staggered"] = setting(
        "together",
        "`staggered`: each service that requests enter by has its own bursts or wave, at a random phase.",
    )
    clients: Count | None = setting(None, "How many clients there are.", ge=1, le=MOST_CLIENTS)
    think: TimeDistribution = setting("0 s", "How long a client waits before each request.")

    @property
    def closed(self) -> bool:
        return self.process == "closed_loop"

    @property
    def draws(self) -> bool:
        return self.think.draws if self.closed else self.process not in ("constant", "batch")

    def for_engine(self, load: float) -> dict[str, Any]:
        form = self.model_dump(include=set(self.in_force()))
        if self.closed:
            return form | {"clients": max(1, round(form["clients"] * load))}
        return form | {"rate": form["rate"] * load} if "rate" in form else form

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needed, example = ("clients", "100") if self.closed else ("rate", "100/s")
        if needed in self.in_force() and getattr(self, needed) is None:
            raise ValueError(f"{self.process} arrivals need `{needed}`, as in {needed}: {example}")
        peak = self.burst_factor / (1 - self.burst_share + self.burst_share * self.burst_factor)
        if self.process == "bursty" and self.peaks == "staggered" and peak > _MOST_STAGGERED_PEAK:
            raise ValueError(
                f"staggered bursts may reach {_MOST_STAGGERED_PEAK:,} times the mean rate at most"
            )
        return self
