"""How work touches memory, for every mechanism that decides where pages live."""

from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import GetJsonSchemaHandler, model_validator

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Attributes, Surroundings
from tailrace.engines.core.quantities import POSITIVE, SIZE, Count, Rate, Share, Size, at_least
from tailrace.engines.core.settings import REQUIRED, Alternatives, Settings, assumed, setting

_LEAST_SHARE = 1e-6

PageSize = Annotated[Size, at_least(SIZE, "64 B")]


class CurvePoint(Settings):
    local: Annotated[Share, POSITIVE] = setting(REQUIRED, "The share of the touched memory that is local.")
    misses: Share = setting(REQUIRED, "The share of touches that miss it.")


class TouchPattern(Alternatives):
    """A kind alone may stand for the whole mapping."""

    selector = "kind"
    applies: ClassVar = {
        "scan": (),
        "uniform": (),
        "skewed": ("hot_memory", "hot_touches"),
        "curve": ("points",),
    }

    kind: Literal["scan", "uniform", "skewed", "curve"] = setting(
        "skewed",
        "`scan`: page after page, over and over. `uniform`: any page, at random. "
        "`skewed`: at random, with hot pages. `curve`: by measured misses.",
    )
    hot_memory: Share = setting("10%", "The share of the touched memory that is hot.")
    hot_touches: Share = setting("90%", "The share of the touches that goes to them.")
    points: list[CurvePoint] = setting([], "Misses against local memory, joined by straight lines.")

    @model_validator(mode="before")
    @classmethod
    def _kind_alone(cls, given: object) -> object:
        return {"kind": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if idle := sorted(self.model_fields_set.difference(self.in_force())):
            raise ValueError(f"`{idle[0]}` does not belong to a pattern of kind {self.kind}")
        if not all(
            _LEAST_SHARE <= share <= 1 - _LEAST_SHARE for share in (self.hot_memory, self.hot_touches)
        ):
            raise ValueError("`hot_memory` and `hot_touches` must lie between 0.0001% and 99.9999%")
        if self.kind == "curve" and not self.points:
            raise ValueError("a curve needs `points`, as in [{local: 50%, misses: 5%}]")
        if any(a.local >= b.local or a.misses < b.misses for a, b in pairwise(self.points)):
            raise ValueError("from each of the `points` to the next, `local` must rise and `misses` must not")
        return self

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"anyOf": [{"type": "string", "enum": ["scan", "uniform", "skewed"]}, handler(core_schema)]}


class _OfService(Settings):
    touch_rate: Rate = setting(
        "100000/s",
        "Page touches for each second of compute, in steps that give no `touches`.",
        assumed("a round figure: work moves to another page every 10 us; measure your own"),
    )
    touch_pattern: TouchPattern = setting(
        "skewed",
        "How the touches fall on the service's `memory`.",
        assumed("a rule of thumb: 90% of the touches go to 10% of the pages; measure your own"),
    )
    local_memory: Annotated[Size, POSITIVE] | None = setting(
        None, "The most local memory of one sandbox; `hardware.paging.local_share` of `memory` if not given."
    )
    pages_start: Literal["auto", "untouched", "settled", "evicted"] = setting(
        "auto",
        "How a sandbox begins. `untouched`: with no pages. `settled`: with all, local up to its limit. "
        "`evicted`: with all, none of them local. "
        "`auto`: settled if it always runs, untouched if it is started.",
    )


class _OfStep(Settings):
    touches: Count | None = setting(None, "The step's page touches.", ge=0, le=10**10)
    touched_memory: Annotated[Size, POSITIVE] | None = setting(
        None, "They fall on so much of the sandbox's memory, the most recently used; on all if not given."
    )
    touch_pattern: TouchPattern | None = setting(None, "How they fall on it.")


PAGES = Attributes(_OfService, _OfStep, ("compute",))


def refuse_touches_beyond_memory(surroundings: Surroundings) -> None:
    """A `memory` that is drawn is not refused: a step then touches no more than its sandbox has."""
    workload = surroundings.workload
    for path, step in surroundings.steps:
        _, group, name = path[:3]
        memory = (getattr(workload, str(group))[name].memory or workload.defaults.memory).constant
        if memory is not None and (step.touched_memory or 0) > memory:
            cause = f"the sandbox is short of memory: its `memory` is {SIZE.format(memory)}"
            raise InputError(cause, path=(*path, "touched_memory"))
