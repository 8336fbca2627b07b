"""Frequency scaling, against hand calculations and queueing theory."""

import pytest
from hardware.documents import batch, us
from pytest import approx  # noqa: PT013
from simulation.support import assert_ledgers_add_up, cell

POWER = {"node_idle": "0 W", "core_active": "4 W"}
OVERCLOCKED = {"enabled": True, "max": "4 GHz", "step": "100 MHz", "static_power": 0}


def fixed(frequency):
    return {"policy": "fixed", "frequency": frequency}


@pytest.mark.parametrize(
    ("frequency", "milliseconds", "millijoules"),
    [("3 GHz", 100, 120), ("1.8 GHz", 120, 66.72), ("1.2 GHz", 145, 61.32)],
)
def test_compute_stretches_and_waits_do_not(frequency, milliseconds, millijoules):
    steps = [{"compute": "30 ms"}, {"wait": "70 ms"}]
    result = cell(batch(steps, power=POWER, frequency={"enabled": True}, governor=fixed(frequency)))
    assert result.metrics["latency.mean_s"] == us(milliseconds * 1000)
    assert result.metrics["energy.total_j"] == approx(millijoules / 1000)
    assert result.metrics["frequency.mean_ghz"] == approx(float(frequency.split()[0]))
    assert_ledgers_add_up(result)


def test_overclocking_costs_the_square_of_its_gain():
    core = {"clock": "3.3 GHz", "reference_clock": "3.3 GHz"}
    steps = [{"compute": "40 ms"}]
    result = cell(batch(steps, core=core, power=POWER, frequency=OVERCLOCKED, governor=fixed("4 GHz")))
    assert result.metrics["latency.mean_s"] == us(33_000)
    assert result.energy["core_active"] == approx(0.16 * (4 / 3.3) ** 2)
