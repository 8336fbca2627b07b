"""Holds Tailrace's predictions against the live application. docs/validation.md has the method."""

import argparse
import json
import random
import shutil
import sys
from pathlib import Path

import numpy as np
from live import tables
from live.application import SERVICES, cores, drive, running
from live.predicting import PERCENTILES, Condition, Recording

CONDITIONS = [
    Condition("40% load", 0.4),
    Condition("60% load", 0.6),
    Condition("80% load", 0.8),
    Condition("40% load with `search` twice as slow", 0.4, "search"),
]
RECORDED_LOADS = (0.2, 0.6)
RANKED = CONDITIONS[1]
AIMS = (0.15, 0.25)


def full_rate(seconds):
    """The requests a second that would fill the services' core, from their CPU use at about half of it."""
    rate = 30
    with running() as ports:
        for _ in range(2):
            rate /= 2 * sum(drive(ports, rate, seconds).cpu.values())
    return 2 * rate


def record(folder, load, rate, seconds):
    (folder / "spans").mkdir(parents=True)
    with running() as ports:
        return Recording(folder, load, rate, drive(ports, rate, seconds, folder / "spans").cpu)


def predict(recording, other):
    """The aims are for the first method, which knows nothing of the `other` recording."""
    (calibration,) = recording.calibrate()["cells"]
    recording.calibrate("two-loads.yaml", other=other)
    recording.calibrate("in-turns.yaml", hardware="server-40")
    return {
        "cpu": recording.cpu,
        "calibration": calibration["calibration"],
        "Tailrace": recording.simulated("calibrated.yaml", CONDITIONS),
        "Two loads": recording.simulated("two-loads.yaml", CONDITIONS),
        "In turns": recording.simulated("in-turns.yaml", CONDITIONS),
        "Uncalibrated": recording.simulated(recording.deployment(), CONDITIONS),
        "M/M/1": recording.by_formula(CONDITIONS),
    }


def measure(rate, seconds, **changes):
    with running(**changes) as ports:
        trial = drive(ports, rate, seconds)
    return {
        "latency": np.percentile(trial.latencies, PERCENTILES).tolist(),
        "cpu": trial.cpu,
        "requests": len(trial.latencies),
        "lateness_p99": np.percentile(trial.lateness, 99),
    }


def shuffled(items):
    return random.sample(list(items), len(items))


def one_round(folder, full, seconds):
    """The predictions are on disk before any of the round's conditions is measured."""
    recordings = [
        record(folder / f"{load:.0%}", load, load * full, seconds * (3 if load < 0.5 else 1.5))
        for load in shuffled(RECORDED_LOADS)
    ]
    low, high = sorted(recordings, key=lambda each: each.load)
    predicted = {f"{each.load:.0%}": predict(each, other) for each, other in ((low, high), (high, low))}
    (folder / "predicted.json").write_text(json.dumps(predicted, indent=1))
    measured = {
        each.label: measure(each.load * full, seconds, work={each.slow: 2} if each.slow else {})
        for each in shuffled(CONDITIONS)
    }
    (folder / "measured.json").write_text(json.dumps(measured, indent=1))
    return low, predicted, measured


def ranking(recording, rate, seconds, rounds):
    """Tailrace's order of the changes, and then each one's measured p99."""
    ranked = recording.tailrace("rank", recording.question("calibrated.yaml", [RANKED], 20))
    (recording.folder / "ranked.json").write_text(json.dumps(ranked, indent=1))
    changes = {None: {}}
    changes |= {(name, "speed"): {"work": {name: 0.5}} for name in SERVICES}
    changes |= {(name, "replicas"): {"replicas": {name: 2}} for name in SERVICES}
    measured = {key: [] for key in changes}
    for _ in range(rounds):
        for key in shuffled(changes):
            measured[key].append(measure(rate, seconds, **changes[key])["latency"][1])
    return ranked, measured


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=20, help="of one measurement")
    parser.add_argument("--ranking-rounds", type=int, default=3)
    arguments = parser.parse_args()
    if len(set(cores())) < 2:
        parser.error("it needs two cores")
    folder = Path(__file__).resolve().parents[2] / "build/validation"
    shutil.rmtree(folder, ignore_errors=True)
    full = full_rate(arguments.seconds / 4)
    print(f"100% load is {full:.0f} requests a second. Files go to {folder}.", flush=True)
    rounds = []
    for number in range(1, arguments.rounds + 1):
        rounds.append(one_round(folder / f"round-{number}", full, arguments.seconds))
        print(f"Round {number} of {arguments.rounds} is measured.", flush=True)
    recordings, predicted, measured = zip(*rounds, strict=True)
    if arguments.ranking_rounds:
        found = ranking(recordings[0], RANKED.load * full, arguments.seconds / 2, arguments.ranking_rounds)
        print(tables.ranking(*found))
    print(tables.accuracy([each.label for each in CONDITIONS], predicted, measured))
    errors = tables.median_errors("Tailrace", predicted, measured)
    for percent, error, aim in zip(PERCENTILES, errors, AIMS, strict=True):
        print(f"Median error at p{percent}: {error:.1%} ({'within' if error <= aim else 'over'} {aim:.0%})")
    return int(any(error > aim for error, aim in zip(errors, AIMS, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
