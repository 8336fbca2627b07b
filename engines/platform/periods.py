"""The times of controllers."""

from typing import Annotated, Any

from pydantic import AfterValidator

from tailrace.engines.core.errors import InputError, KeyPath
from tailrace.engines.core.quantities import POSITIVE, SECOND, TIME, Duration

_MOST_PERIODS = 10_000


def _at_most_a_week(time: int) -> int:
    if time > 7 * 86_400 * SECOND:
        raise ValueError("must be a week at most")
    return time


Span = Annotated[Duration, AfterValidator(_at_most_a_week)]
Period = Annotated[Span, POSITIVE]


def check_whole_periods(section: Any, path: KeyPath, period: str, *names: str) -> None:
    length = getattr(section, period)
    for name in names:
        periods, rest = divmod(getattr(section, name), length)
        if rest or periods > _MOST_PERIODS:
            cause = f"must be a whole number of `{period}` ({TIME.format(length)}), {_MOST_PERIODS:,} at most"
            raise InputError(cause, path=(*path, name))
