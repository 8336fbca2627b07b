"""The steps of a service's program."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import create_model, model_validator

from tailrace.engines.core.distributions import TimeDistribution
from tailrace.engines.core.errors import KeyPath
from tailrace.engines.core.quantities import SHARE, Count, Duration, Share
from tailrace.engines.core.settings import REQUIRED, Settings, any_draws, setting
from tailrace.engines.workload.attributes import KINDS_THAT_TAKE, STEP_FIELDS, STEP_KIND_FIELDS, Unread

_STEP_KINDS = (
    "compute",
    "wait",
    "call",
    "send",
    "parallel",
    "branch",
    "repeat",
    "threads",
    *STEP_KIND_FIELDS,
)
_GUESSED_TIME = 100_000  # of a step that a mechanism times
_SPIN_LIMIT = 200_000_000  # with none, more threads than cores could spin for ever


class Arm(Settings):
    probability: Share = setting(REQUIRED, "How often this arm is taken.")
    steps: list["Step"] = setting([], "What the arm does.")


class Repeat(Settings):
    times: Count = setting(REQUIRED, "How many times.", ge=0, le=10**9)
    steps: list["Step"] = setting(REQUIRED, "What is repeated; each round draws afresh.", min_length=1)


class Threads(Settings):
    count: Count = setting(REQUIRED, "How many threads; each draws its own times.", ge=1, le=100_000)
    steps: list["Step"] = setting(REQUIRED, "One round of one thread.", min_length=1)
    rounds: Count = setting(1, "How many rounds each thread runs.", ge=1, le=10**9)
    barrier: Literal["block", "spin", "none"] = setting(
        "block",
        "How a thread waits for the others after each round. `block`: with no core. `spin`: on its core. "
        "`none`: it goes on at once.",
    )
    spin_limit: Duration | None = setting(
        None, "A thread that has spun for so much time on a core blocks; 200 ms if not given."
    )

    def for_engine(self) -> dict[str, Any]:
        """A thread that blocks spins for no time."""
        given = _SPIN_LIMIT if self.spin_limit is None else self.spin_limit
        limit = {"block": 0, "spin": given, "none": None}[self.barrier]
        return {"count": self.count, "rounds": self.rounds, "spin_limit": limit}

    @model_validator(mode="after")
    def _spins(self) -> Self:
        if self.spin_limit is not None and self.barrier != "spin":
            raise ValueError("`spin_limit` needs `barrier: spin`")
        return self


class _Step(Settings):
    compute: TimeDistribution | None = setting(None, "Work, as its time on the reference core.")
    wait: TimeDistribution | None = setting(None, "Time that holds no core.")
    call: str | None = setting(None, "Calls a service and waits for its reply.", names="service")
    send: str | None = setting(None, "Calls a service and goes on at once.", names="service")
    parallel: list[list["Step"]] | None = setting(
        None, "Runs lists of steps at once and waits for all of them.", min_length=1
    )
    branch: list[Arm] | None = setting(
        None, "Takes one arm; if the probabilities add up to under 100%, the rest takes none.", min_length=1
    )
    repeat: Repeat | None = setting(None, "Runs steps several times in a row.")
    threads: Threads | None = setting(
        None, "Runs the same steps on many threads, which meet at a barrier after each round."
    )

    @classmethod
    def schema_notes(cls) -> dict[str, Any]:
        applies = {
            kind: [name for name, kinds in KINDS_THAT_TAKE.items() if kind in kinds] for kind in _STEP_KINDS
        }
        return {"kinds": list(_STEP_KINDS), "applies": applies}

    @property
    def kind(self) -> str:
        return next(kind for kind in _STEP_KINDS if getattr(self, kind) is not None)

    @property
    def callee(self) -> str | None:
        return self.send if self.call is None else self.call

    @property
    def time(self) -> TimeDistribution | None:
        return self.compute or self.wait

    def typical_time(self) -> float:
        """Nanoseconds, without the steps inside it: enough to size a run."""
        return self.time.typical() if self.time else _GUESSED_TIME * (self.kind in STEP_KIND_FIELDS)

    def draws_itself(self, unread: Unread) -> bool:
        own = [getattr(self, name) for name in self._mechanisms_keys(unread)]
        return bool(self.branch) or any_draws([self.time, *own])

    def _mechanisms_keys(self, unread: Unread) -> set[str]:
        keys = (STEP_FIELDS.keys() - unread.step) | STEP_KIND_FIELDS.keys()
        return {name for name in keys if getattr(self, name) is not None}

    def for_engine(self, numbers: dict[str, int], unread: Unread) -> dict[str, Any]:
        """`numbers` gives each service's place in the workload."""
        form: dict[str, Any] = {"kind": self.kind} | self.model_dump(include=self._mechanisms_keys(unread))
        if self.kind in STEP_KIND_FIELDS:
            return form
        bodies = [[step.for_engine(numbers, unread) for step in steps] for _, _, steps in self.bodies()]
        if self.time:
            return form | {"time": self.time.for_engine()}
        if self.callee is not None:
            return form | {"service": numbers[self.callee]}
        if self.branch:
            form["probabilities"] = [arm.probability for arm in self.branch]
        if self.repeat:
            form["times"] = self.repeat.times
        if self.threads:
            form |= self.threads.for_engine()
        return form | {"bodies": bodies}

    def bodies(self) -> list[tuple[KeyPath, float, list["Step"]]]:
        """The lists of steps inside this one, each with its path and how often it runs on average."""
        if self.repeat:
            return [(("repeat", "steps"), self.repeat.times, self.repeat.steps)]
        if self.threads:
            return [(("threads", "steps"), self.threads.count * self.threads.rounds, self.threads.steps)]
        if self.branch:
            return [(("branch", n, "steps"), arm.probability, arm.steps) for n, arm in enumerate(self.branch)]
        return [(("parallel", n), 1, steps) for n, steps in enumerate(self.parallel or [])]

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = [kind for kind in _STEP_KINDS if getattr(self, kind) is not None]
        if not given:
            raise ValueError(f"a step needs one of {', '.join(_STEP_KINDS)}")
        if len(given) > 1:
            raise ValueError(f"{given[0]} and {given[1]} are two steps; give each its own item in the list")
        for name, kinds in KINDS_THAT_TAKE.items():
            if getattr(self, name) is not None and given[0] not in kinds:
                raise ValueError(f"`{name}` belongs to {' or '.join(kinds)}, not to {given[0]}")
        if (total := sum(arm.probability for arm in self.branch or [])) > 1 + 1e-9:
            raise ValueError(f"the probabilities of a branch add up to {SHARE.format(round(total, 9))}")
        return self


if TYPE_CHECKING:
    Step = _Step
else:
    Step = create_model("Step", __base__=_Step, **STEP_KIND_FIELDS, **STEP_FIELDS)


def walk(steps: list[Step], path: KeyPath = (), times: float = 1) -> Iterator[tuple[KeyPath, float, Step]]:
    """Every step, nested ones too, with its path and how often it runs on average."""
    for number, step in enumerate(steps):
        yield (*path, number), times, step
        for keys, factor, body in step.bodies():
            yield from walk(body, (*path, number, *keys), times * factor)
