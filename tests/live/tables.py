"""The validation's figures, as Markdown. `predicted` and `measured` have an item for each round."""

import math
from statistics import median

from live.predicting import PERCENTILES

METHODS = ("Tailrace", "Two loads", "In turns", "Uncalibrated", "M/M/1")


def median_errors(method, predicted, measured):
    """Every single prediction counts, against the median of its condition's measurements."""
    return [
        median(
            abs(values[place] / median(_measurements(measured, label, place)) - 1)
            for each in predicted
            for recording in each.values()
            for label, values in recording[method].items()
        )
        for place in range(len(PERCENTILES))
    ]


def accuracy(labels, predicted, measured):
    parts = []
    for place, percent in enumerate(PERCENTILES):
        rows = []
        for recorded in predicted[0]:
            for label in labels:
                real = _measurements(measured, label, place)
                said = [[each[recorded][method][label][place] for each in predicted] for method in METHODS]
                busy = median(sum(each[label]["cpu"].values()) for each in measured)
                errors = [_error(median(each), median(real)) for each in said]
                rows.append([recorded, label, f"{busy:.0%}", _spread(real), _spread(said[0]), *errors])
        header = ["recorded at", f"p{percent} at", "core busy", "measured, ms", "predicted, ms", *METHODS]
        parts.append(_table(header, rows))
    overall = [[each, *map(_share, median_errors(each, predicted, measured))] for each in METHODS]
    noise = [
        median(
            abs(each / median(real) - 1)
            for real in (_measurements(measured, label, place) for label in labels)
            for each in real
        )
        for place in range(len(PERCENTILES))
    ]
    overall.append(["One measurement", *map(_share, noise)])
    return "\n".join([*parts, _table(["median error", *(f"p{each}" for each in PERCENTILES)], overall)])


def ranking(ranked, measured):
    rows = [["Nothing", _ms(ranked["unchanged"]["value"]), _spread(measured[None])]]
    keys = [(each["service"], each["lever"]) for each in ranked["changes"]]
    for (service, lever), each in zip(keys, ranked["changes"], strict=True):
        rows.append([f"The {lever} of `{service}`", _ms(each["value"]), _spread(measured[service, lever])])
    wins = min(measured, key=lambda key: median(measured[key])) == keys[0]
    table = _table(["doubled, in the order of `tailrace rank`", "predicted p99, ms", "measured, ms"], rows)
    return f"{table}\nThe first-ranked change {'wins' if wins else 'does not win'} on the live application."


def _measurements(measured, label, place):
    return [each[label]["latency"][place] for each in measured]


def _ms(seconds):
    if seconds is None or math.isinf(seconds):
        return "overload"
    return f"{seconds * 1000:.{int(seconds < 0.1)}f}"


def _spread(values):
    return f"{_ms(median(values))} ({_ms(min(values))} to {_ms(max(values))})"


def _share(value):
    return "overload" if math.isinf(value) else f"{value:.1%}"


def _error(said, real):
    return "overload" if math.isinf(said) else f"{said / real - 1:+z.0%}".replace("-", "−")


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
