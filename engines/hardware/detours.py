"""What the settings of everything that interrupts a core have in common."""

from typing import Annotated

from pydantic import AfterValidator

from tailrace.engines.core.quantities import Rate


def _within_bounds(rate: float) -> float:
    if rate and not 1e-6 <= rate <= 1e6:
        raise ValueError("must be 0/s, or from 0.000001/s to 1000000/s")
    return rate


DetourRate = Annotated[Rate, AfterValidator(_within_bounds)]
