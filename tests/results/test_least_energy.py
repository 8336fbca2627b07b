"""The cell that meets the SLO with the least energy."""

import pytest
from shared_data import SHARED, needs_shared
from simulation.support import ROOT, results

from tailrace.backend.results.pareto import pareto


def clocks(limit, *frequencies, **hardware):
    """One job of 30 ms, which takes 120 mJ at 3 GHz, 66.72 at 1.8 GHz and 61.32 at 1.2 GHz."""
    power = {"node_idle": "0 W", "core_active": "4 W"}
    return {
        "hardware": {"power": power, "frequency": {"enabled": True}, "governor": {"policy": "fixed"}}
        | hardware,
        "workload": {
            "arrivals": {"process": "constant", "rate": "1/s"},
            "requests": 1,
            "warmup": 0,
            "services": {"job": {"steps": [{"compute": "30 ms"}]}},
        },
        "variants": {each: {"hardware.governor.frequency": each} for each in frequencies},
        "slo": {"p99": limit},
    }


def test_it_names_the_saving_and_what_more_would_break():
    found = results(clocks("60 ms", "3 GHz", "1.8 GHz", "1.2 GHz"))
    (answer,) = found.least_energy
    assert (answer.cell, answer.saving) == (1, pytest.approx(1 - 66.72 / 120))
    assert answer.sentence.endswith("least energy is 1.8 GHz: 44.4% less than 3 GHz.")
    assert "1.2 GHz, would save 48.9%, but its p99 is 75.0 ms against 60.0 ms" in answer.evidence
    front = pareto(found, None)
    assert (front.x, front.y) == ("energy.per_request_j", "latency.p99_s")


def test_a_machine_that_ends_sooner_idles_on():
    power = {"node_idle": "100 W", "core_active": "4 W"}
    (answer,) = results(clocks("60 ms", "3 GHz", "1.8 GHz", power=power)).least_energy
    assert answer.saving == pytest.approx(1 - (5 + 0.06672) / (5 + 0.12))


@pytest.mark.parametrize(
    ("limit", "order", "sentence"),
    [
        ("40 ms", ["3 GHz", "1.8 GHz"], "No cell that meets the SLO uses less energy than 3 GHz."),
        ("10 ms", ["3 GHz", "1.8 GHz"], "No cell meets the SLO."),
        ("40 ms", ["1.8 GHz", "3 GHz"], "is 3 GHz: 79.9% more than 1.8 GHz, which misses it."),
    ],
)
def test_it_says_when_nothing_can_be_saved(limit, order, sentence):
    (answer,) = results(clocks(limit, *order)).least_energy
    assert answer.sentence.endswith(sentence)


def test_it_says_when_a_slow_clock_has_loosened_its_own_limit():
    (answer,) = results(clocks("2x", "3 GHz", "1.8 GHz")).least_energy
    assert "Its limit is looser, 100 ms against 60.0 ms" in answer.evidence


def test_it_says_when_the_saving_is_background_work_that_is_not_done():
    background = {"scrub": {"steps": [{"compute": "1 h"}]}}
    document = clocks("60 ms", "3 GHz", "1.8 GHz", cores=2)
    (answer,) = results(document, workload__background=background).least_energy
    assert "It also gets 40.0% less background work done." in answer.evidence


def test_an_experiment_about_something_else_gets_no_answer():
    document = clocks("60 ms", frequency={}, governor={})
    document["variants"] = {"small": {"hardware.cores": 1}, "large": {}}
    assert results(document).least_energy == []


@needs_shared
def test_the_manual_gives_the_answer_for_a_real_trace():
    trace = SHARED / "traces/jaeger/deathstarbench-hotel-1000-traces.json"
    example = (ROOT / "experiments/examples/save-energy.yaml").read_text(encoding="utf-8")
    found = results(
        example, workload__base=None, workload__requests=None, workload__trace=trace, slo__p99="150ms"
    )
    (answer,) = found.least_energy
    best = found.cells[answer.cell]
    assert best.metrics["latency.p99_s"] <= 0.15
    assert best.metrics["energy.total_j"] == min(
        cell.metrics["energy.total_j"] for cell in found.cells if cell.slo_met
    )
    manual = " ".join((ROOT / "docs/energy.md").read_text(encoding="utf-8").split())
    assert f"{answer.sentence} {answer.evidence}" in manual
