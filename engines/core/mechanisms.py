"""What a mechanism's folder declares. `catalogue.py` finds these, and builds the document from them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from tailrace.engines.core.errors import KeyPath, Notice
from tailrace.engines.core.limit import Limit
from tailrace.engines.core.parts import Part
from tailrace.engines.core.settings import Settings


@dataclass(frozen=True)
class Section:
    """A key under `hardware` or `platform`.

    With a `default_policy`, its mechanisms are alternatives that `policy` chooses from. A `switch` is off
    until `enabled` is true. Otherwise its one mechanism is always in force.
    """

    layer: Literal["hardware", "platform"]
    key: str
    help: str
    default_policy: str | None = None
    switch: bool = False
    common: bool = False  # a form shows it before the rest


@dataclass(frozen=True)
class Attributes:
    """What a workload tells mechanisms about itself. The engine gets it only while one is in force."""

    service: type[Settings] = Settings  # keys of `workload.defaults`, which each service may replace
    step: type[Settings] = Settings  # keys beside a step's kind; each is None unless it is given
    step_kinds: tuple[str, ...] = ()  # the steps that take those
    unless_step: str | None = None  # the service keys stand in for this kind of step, if no service has one


@dataclass(frozen=True)
class PeakWatts:
    per_node: float = 0
    per_core: float = 0


@dataclass(frozen=True)
class Surroundings:
    """The rest of the cell, for `Mechanism.prepare`. Its types belong to higher layers."""

    hardware: Any
    platform: Any
    workload: Any
    cores: int  # in each node, whether given or set by a power budget
    trace: Any  # a `TraceInfo`, or None
    steps: list[tuple[KeyPath, Any]]  # every `Step` of the document
    warnings: list[Notice] = field(default_factory=list)  # to add to
    unread: list[KeyPath] = field(default_factory=list)  # to add to: settings that this cell has no use for
    slo: Limit | None = None  # the experiment's, for a mechanism that `follows_slo`
    unloaded: bool = False  # the run measures the unloaded latency, so nothing should be slowed on purpose


@dataclass(frozen=True)
class Mechanism:
    name: str | None  # as its C++ registers it; None for a policy that does nothing
    section: Section | None
    settings: type[Settings] = Settings
    policy: str | None = None
    help: str = ""  # what choosing the policy means
    owns: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    # Those of `owns` whose other owner gives way to it. Its `prepare` refuses any that must not.
    replaces: tuple[str, ...] = ()
    follows_slo: bool = False
    cost: str | None = None  # what it charges that a simpler model leaves out, such as "cold caches"
    attributes: tuple[Attributes, ...] = ()
    # Each field is a kind of step that it carries out. It is in force only if the workload has one.
    steps: type[Settings] = Settings
    only_prepared: tuple[str, ...] = ()  # settings that `prepare` reads and the engine does not
    # These get the whole section.
    makes_steps: Callable[[Any], bool] = lambda section: (
        False
    )  # so it is in force though the workload has none
    # Those of its `attributes` that it has no use for with these steps, which are those of `Surroundings`.
    idle_attributes: Callable[[Any, list[tuple[KeyPath, Any]]], list[Attributes]] = lambda section, steps: []
    draws: Callable[[Any], bool] = lambda section: False  # beyond the distributions among its settings
    peak_watts: Callable[[Any], PeakWatts] = lambda section: PeakWatts()
    parts: Callable[[Any], list[Part]] = lambda section: []  # in the drawing of the machine
    # Raises `InputError` if it cannot work in this cell. What it gives joins the engine's parameters.
    prepare: Callable[[Any, Surroundings], dict[str, Any] | None] = lambda section, surroundings: None

    @property
    def path(self) -> KeyPath:
        return (self.section.layer, self.section.key) if self.section else ()
