"""Sleep states, against hand calculations and queueing theory."""

import pytest
from hardware.documents import batch, poisson, us
from pytest import approx  # noqa: PT013
from simulation.support import assert_ledgers_add_up, assert_moves, cell, refusal, warning_codes

LIGHT = {"name": "light", "residency": "1 ms", "wake_up": "10 us", "power": "1 W"}
DEEP = {"name": "deep", "residency": "5 ms", "wake_up": "200 us", "power": "0.25 W"}
POWER = {"node_idle": "0 W", "core_idle": "2 W", "core_active": "3 W"}


def after_pauses(*milliseconds, policy="timeout", states=(LIGHT, DEEP), **hardware):
    steps = [step for each in milliseconds for step in ({"wait": f"{each} ms"}, {"compute": "1 ms"})]
    return batch(steps, sleep={"policy": policy, "states": states}, **{"cores": 1, "power": POWER} | hardware)


def test_a_core_sinks_deeper_the_longer_it_is_idle():
    result = cell(after_pauses(0.5, 3, 9))
    awake, light, deep, busy = 0.5 + 1 + 1, 2 + 4, 4, 3.21
    assert result.breakdown["mean"]["wake_up"] == us(210)
    assert result.metrics["sleep.wake_ups"] == 2
    assert result.metrics["sleep.residency.light"] == approx(light / 15.71)
    assert result.metrics["sleep.residency.deep"] == approx(deep / 15.71)
    assert result.energy["core_idle"] == approx((2 * (awake + busy) + light + 0.25 * deep) / 1000)
    assert result.energy["core_active"] == approx(3 * busy / 1000)
    assert_ledgers_add_up(result)


def test_a_core_that_never_works_sleeps_too():
    result = cell(after_pauses(0, cores=2), workload__services__job__steps=[{"compute": "1 s"}])
    assert result.energy["core_idle"] == approx(2 + 2 * 0.001 + 0.004 + 0.25 * 0.995)


def test_prediction_follows_the_past_even_where_that_is_wrong():
    result = cell(after_pauses(9, 0.5, 0.5, policy="predictive"))
    assert result.breakdown["mean"]["wake_up"] == us(400)
    assert result.metrics["sleep.residency.deep"] == approx((4 + 0.5) / 13.4)


def test_a_state_draws_no_more_than_the_core_would_awake():
    slow = {"frequency": {"enabled": True}, "governor": {"policy": "fixed", "frequency": "1.2 GHz"}}
    awake = 2 * 0.2044
    assert cell(after_pauses(9, **slow)).energy["core_idle"] == approx((awake * (5 + 2.7) + 0.25 * 4) / 1000)


def test_one_core_is_an_mg1_queue_with_set_up_time():
    rate, service, set_up = 400, 0.001, 0.002
    state = {"name": "off", "residency": "0 s", "wake_up": "2 ms", "power": "0 W"}
    sleep = {"policy": "timeout", "states": [state]}
    metrics = cell(poisson([{"compute": "1 ms"}], rate, 100_000, cores=1, sleep=sleep)).metrics
    queueing = rate * service**2 / (2 * (1 - rate * service))
    setting_up = (2 * set_up + rate * set_up**2) / (2 * (1 + rate * set_up))
    assert metrics["latency.mean_s"] == approx(service + queueing + setting_up, rel=0.01)
    assert metrics["sleep.residency.off"] == approx((1 - rate * service) / (1 + rate * set_up), rel=0.01)


def test_sleep_costs_energy_where_pauses_barely_pass_the_residency():
    document = after_pauses(5.01, 5.01, states=[DEEP])
    awake = cell(document, hardware__sleep__policy="none")
    assert cell(document).metrics["energy.total_j"] > awake.metrics["energy.total_j"]


def test_it_says_when_there_is_nothing_to_save():
    assert "sleep_saves_nothing" in warning_codes(cell(after_pauses(9, power={})))
    assert "sleep_saves_nothing" not in warning_codes(cell(after_pauses(9)))


def test_each_parameter_moves_a_result():
    changes = {
        "hardware.sleep.history": 1,
        "hardware.sleep.states": [LIGHT],
        "hardware.sleep.policy": "timeout",
    }
    assert_moves(after_pauses(9, 0.5, 9, 3, policy="predictive", states=[LIGHT, DEEP]), changes)


@pytest.mark.parametrize(
    ("states", "expected"),
    [([DEEP, LIGHT], "needs a longer residency"), ([LIGHT, DEEP | {"name": "LIGHT"}], "the same name")],
)
def test_refusals(states, expected):
    assert expected in refusal(after_pauses(1, states=states))


def test_a_node_that_is_down_does_not_sleep():
    down = {"enabled": True, "outages": [{"node": 1, "at": "105 ms"}]}
    made = after_pauses(0, cores=1, nodes=2) | {"platform": {"failures": down}}
    result = cell(made, workload__services__job__steps=[{"compute": "1 s"}])
    assert result.metrics["sleep.residency.deep"] == approx(0.1 / 2)
