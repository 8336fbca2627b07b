"""A measured power curve, against hand calculations."""

import pytest
from hardware.documents import batch, poisson
from pytest import approx  # noqa: PT013
from simulation.support import assert_ledgers_add_up, cell, refusal


def curve(*points):
    return {"curve": [{"load": f"{load}%", "power": f"{watts} W"} for load, watts in points]}


BENT = curve((0, 50), (50, 150), (100, 170))


@pytest.mark.parametrize(("jobs", "watts"), [(1, 100), (2, 150), (3, 160), (4, 170)])
def test_a_steady_load_draws_what_was_measured(jobs, watts):
    result = cell(batch([{"compute": "2.5 s"}], jobs, cores=4, power=BENT))
    assert result.metrics["power.mean_w"] == approx(watts)
    assert result.metrics["power.peak_w"] == 170
    assert result.energy["node_idle"] == approx(125)
    assert_ledgers_add_up(result)


@pytest.mark.parametrize(("period", "joules"), [("1 s", 150 + 50 + 150), ("500 ms", 170 + 2 * 50)])
def test_load_is_the_mean_of_each_period(period, joules):
    steps = [{"compute": "0.5 s"}, {"wait": "2 s"}, {"compute": "0.5 s"}]
    result = cell(batch(steps, cores=1, power=BENT | {"load_period": period}))
    assert result.metrics["energy.total_j"] == approx(joules)


def test_each_node_has_its_own_load():
    result = cell(batch([{"compute": "2 s"}], nodes=2, cores=1, power=BENT))
    assert result.metrics["power.mean_w"] == approx(170 + 50)


def test_frequency_scales_what_lies_above_idle():
    slow = {"frequency": {"enabled": True}, "governor": {"policy": "fixed", "frequency": "1.5 GHz"}}
    result = cell(batch([{"compute": "1 s"}], cores=2, power=BENT, **slow))
    assert result.metrics["power.mean_w"] == approx(50 + 100 * (0.15 + 0.85 / 8))


def test_a_straight_curve_is_idle_plus_active():
    document = poisson([{"compute": {"exponential": "10 ms"}}], 700, 3000)
    measured = cell(document, hardware__power=curve((0, 100), (30, 124), (100, 180)))
    assert measured.energy == approx(cell(document).energy)


def test_the_preset_draws_its_published_watts_at_half_load():
    result = cell(batch([{"compute": "10 s"}], 28, base="poweredge-r740"))
    assert result.metrics["power.mean_w"] == approx(224, abs=0.01)


@pytest.mark.parametrize(
    ("power", "expected"),
    [
        (curve((10, 50), (100, 170)), "a point at a load of 0%"),
        (curve((0, 50), (0, 60), (100, 170)), "two points at a load of 0%"),
        (curve((0, 50), (100, 40)), "falls from 50 W to 40 W"),
        (BENT | {"budget": "200 W"}, "measured as a whole"),
    ],
)
def test_refusals(power, expected):
    assert expected in refusal(batch([{"compute": "1 ms"}], power=power))
