"""A `claims.yaml`, and the rows that are computed from it."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator


class Statement(BaseModel):
    """What a claim and its row share."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str
    claim: str
    published: float
    unit: str
    place: str
    role: Literal["fitted", "predicted", "not modelled"]
    bound: Literal["at_least", "at_most"] | None = None
    experiment: str | None = None
    reason: str | None = Field(None, description="Why there is no simulated value.")
    miss: str | None = Field(None, description="The cause of a miss.")


class Selection(BaseModel):
    """Some cells of one variant."""

    model_config = ConfigDict(extra="forbid")

    experiment: str | None = None
    variant: str | None = None
    at: dict[str, JsonValue] = {}


class Claim(Statement):
    value: str | None = None
    at: dict[str, JsonValue] = {}
    cells: dict[str, Selection] = {}
    leave_out_unstable: bool = False
    quick: bool = False

    @property
    def experiments(self) -> list[str]:
        named = [self.experiment, *(each.experiment for each in self.cells.values())]
        return list(dict.fromkeys(filter(None, named)))

    @field_validator("cells", mode="before")
    @classmethod
    def _variants_by_name(cls, cells: object) -> object:
        if not isinstance(cells, dict):
            return cells
        return {
            key: each if isinstance(each, dict) else {"variant": str(each)} for key, each in cells.items()
        }

    @model_validator(mode="after")
    def _fits_its_role(self) -> Self:
        if self.role == "not modelled":
            if not self.reason or self.value or self.experiments:
                raise ValueError(
                    "a claim that is not modelled has a `reason`, and no `value` or `experiment`"
                )
        elif self.reason or not (self.value and self.experiment):
            raise ValueError(f"a {self.role} claim has an `experiment` and a `value`, and no `reason`")
        return self


class Claims(BaseModel):
    name: str
    source: str
    shortened: str | None = None
    mechanisms: list[str] = []
    composition: dict[str, JsonValue] = {}  # dotted keys, for its runs beside other systems
    claims: list[Claim] = Field(min_length=1)


class Row(Statement):
    system: str
    simulated: float | None = None
    agrees: bool | None = Field(None, description="Within 25%, or the bound is met; null if not modelled.")
    left_out: list[str] = Field([], description="The unstable cells that `simulated` skips.")
    warnings: list[str] = Field([], description="The codes of those that weaken the metrics that it reads.")
    shortened: str | None = Field(None, description="How the system's runs fall short of the source's.")


class ClaimRow(Row):
    pending: bool = Field(description="Its experiments are not all done, so it has no outcome yet.")
    ratio: float | None = Field(description="Simulated over published.")
    outcome: str = Field(description="In a few words.")
    experiment_id: str | None = Field(description="Of the stored experiment, once it is queued.")


class Score(BaseModel):
    """How many predicted claims."""

    agree: int
    miss: int
    pending: int


class System(BaseModel):
    system: str
    name: str
    source: str
    shortened: str | None
    tolerance: float
    score: Score
    computing: bool
    progress: float = Field(description="From 0 to 1, of the runs that are done or queued.")
    errors: list[str] = Field(description="Of the experiments that failed.")
    rows: list[ClaimRow]


class SystemList(BaseModel):
    items: list[System]
