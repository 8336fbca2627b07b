"""A limit on latency: a time, or a multiple of the unloaded latency."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from tailrace.engines.core.quantities import TIME

_MULTIPLE = re.compile(r"\s*(\d{1,9}(?:\.\d{1,6})?)\s*[xX×]\s*")


@dataclass(frozen=True)
class Limit:
    time: int = 0
    multiple: float = 0  # of the unloaded mean latency

    @staticmethod
    def parse(value: object) -> "Limit":
        if not (match := _MULTIPLE.fullmatch(str(value))):
            try:
                return Limit(time=int(TIME.parse(value)))
            except ValueError as error:
                raise ValueError(f"{error}; or give a multiple of the unloaded latency, as in 5x") from None
        if not float(match[1]):
            raise ValueError("must be more than 0x")
        return Limit(multiple=float(match[1]))

    def __str__(self) -> str:
        return f"{self.multiple:f}".rstrip("0").rstrip(".") + "x" if self.multiple else TIME.format(self.time)


LatencyLimit = Annotated[
    Limit,
    PlainValidator(Limit.parse),
    PlainSerializer(str, when_used="json"),
    WithJsonSchema({"type": ["string", "number"], "examples": ["250 ms", "5x"], "units": [*TIME.units, "x"]}),
]
