"""Latency over time, and heat maps."""

import math

import numpy as np
import pytest
from explain.recorded import samples
from hardware.documents import batch, poisson, traced
from hardware.test_combinations import SEEDS, mixture
from simulation.support import run_bytes, run_result

from tailrace.backend.explain.periods import heat_maps, latency_over_time

WORK = [{"compute": {"exponential": "1 ms"}}]
VILLAGES = {"domains": {"policy": "villages"}, "scheduler": {"policy": "queues"}}


def heat_map(document, **overrides):
    (only,) = heat_maps(run_result(document, **overrides)).items
    return only


def test_percentiles_follow_a_change_of_durations(tmp_path):
    """For 10 s a reply takes 1 ms and each twentieth 5 ms; then twice that."""
    rows = [f"{n / 1000},f,{(5 if n % 20 == 7 else 1) * (1 + (n >= 10_000)) / 1000}" for n in range(20_000)]
    (sample,) = samples(traced(tmp_path, rows, cores=64), workload__warmup=0)
    found = latency_over_time(sample)
    assert sum(found.replies) == 20_000
    rows = list(zip(found.time_s, found.p50_s, found.p99_s, strict=True))
    assert {row[1:] for row in rows if row[0] < 9.5} == {(0.001, 0.005)}
    assert {row[1:] for row in rows if 10.5 < row[0] < 19.5} == {(0.002, 0.01)}


def test_each_period_has_the_percentiles_of_theory():
    (sample,) = samples(poisson(WORK, rate=10_000, requests=200_000, cores=1000), replications=3)
    found = latency_over_time(sample)
    assert 32 <= len(found.time_s) <= 64
    full = [place for place, replies in enumerate(found.replies) if replies > 5000]
    assert np.take(found.p50_s, full).tolist() == pytest.approx([1e-3 * math.log(2)] * len(full), rel=0.07)
    assert np.mean(np.take(found.p99_s, full)) == pytest.approx(1e-3 * math.log(100), rel=0.01)


def test_a_period_with_too_few_replies_has_no_p99():
    (sample,) = samples(poisson(WORK, rate=100, requests=300, cores=4))
    found = latency_over_time(sample)
    assert set(found.p99_s) == {None}
    assert 8 <= len(found.time_s) < 16
    assert None not in found.p50_s[:-1]


def test_a_long_silence_does_not_blur_the_periods_before_it(tmp_path):
    rows = [f"{each / 1000},f,0.001" for each in range(10_000)] + ["60,f,0.001"]
    (sample,) = samples(traced(tmp_path, rows, cores=4))
    assert latency_over_time(sample).period_s <= 2  # 60 s in at most 64 periods, by powers of two


def test_the_heat_map_shows_which_node_worked_when(tmp_path):
    document = traced(tmp_path, ["0,f,4", "0,f,1", "3,f,1"], nodes=3, cores=2)
    found = heat_map(document, platform__router__policy="round_robin", workload__warmup=0)
    assert (found.noun, found.places) == ("node", ["node 0", "node 1", "node 2"])
    assert found.means == pytest.approx([4 / 8, 1 / 8, 1 / 8])
    at = [[row[int(time_s / found.period_s)] for time_s in (0.5, 2, 3.5)] for row in found.values]
    assert at == [[0.5, 0.5, 0.5], [0.5, 0, 0], [0, 0, 0.5]]


@pytest.mark.parametrize(
    ("hardware", "noun", "count", "last"),
    [
        ({"nodes": 1000, "cores": 2}, "node", 1000, "node 999"),
        ({"nodes": 5000, "cores": 1}, "group of nodes", 1667, "nodes 4998 to 4999"),
        (
            {"nodes": 10, "cores": 1024, **VILLAGES},
            "village",
            1280,
            "node 9, village 127",
        ),
        ({"nodes": 20, "cores": 1024, **VILLAGES}, "node", 20, "node 19"),
    ],
)
def test_places_and_size_are_bounded(hardware, noun, count, last):
    document = poisson(WORK, rate=200_000, requests=20_000, **hardware)
    found = heat_map(document)
    assert (found.noun, len(found.places), found.places[-1]) == (noun, count, last)
    assert len(found.values[0]) <= 64
    assert len(run_bytes(document)) < 250_000


def test_a_run_of_no_length_has_no_periods():
    (sample,) = samples(batch([{"wait": "0 ms"}], cores=1))
    assert heat_maps(sample.runs[0]).items[0].values == [[]]
    assert latency_over_time(sample).replies == [1]


@pytest.mark.parametrize("seed", SEEDS[::5])
def test_places_add_up_to_the_utilization_and_periods_to_the_replies(seed):
    (sample,) = samples(mixture(seed), workload__requests=40)
    (found,) = (
        each for each in heat_maps(sample.runs[0]).items if each.description.name == "utilization.cpu"
    )
    whole = sample.estimates["utilization.cpu"].value
    assert min(found.means) - 1e-12 <= whole <= max(found.means) + 1e-12
    if found.noun == "node":
        assert np.mean(found.means) == pytest.approx(whole)
    assert max(map(max, found.values)) <= 1
    assert sum(latency_over_time(sample).replies) == sample.pooled.total
