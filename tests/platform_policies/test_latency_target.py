"""Scaling on the tail, by hand. A replica has one core, a start takes 10 s and the limit is 1 s."""

import pytest
from pytest import approx  # noqa: PT013
from simulation.documents import compute, poisson, replayed
from simulation.support import assert_ledgers_add_up, assert_moves, cell, refusal

PLATFORM = {"keep_alive": {"policy": "latency_target"}, "sandbox": {"cold_start": "10 s"}}


@pytest.fixture
def run(tmp_path):
    def run(rows, until, limit="1 s", **overrides):
        document = replayed(tmp_path, (0, "probe", 0.001), *rows, (until - 0.001, "probe", 0.001))
        document["workload"]["defaults"] = {"cores": 1, "tail_limit": limit}
        result = cell(document | {"platform": PLATFORM}, **overrides)
        assert_ledgers_add_up(result)
        return result.services["f"]

    return run


def test_a_slow_call_adds_a_replica_at_the_next_check_which_goes_a_calm_window_after_it_is_ready(run):
    assert run([(0.5, "f", 0.95)], 1000)["replicas.mean"] == approx(1 + (10 + 300) / 1000)
    assert run([(0.5, "f", 0.85)], 1000)["replicas.mean"] == approx(1)


def test_a_tail_between_the_thresholds_keeps_the_replica_for_another_window(run):
    assert run([(0.5, "f", 0.95), (100, "f", 0.6)], 1000)["replicas.mean"] == approx(1 + (10 + 600) / 1000)


def test_it_adds_again_only_a_start_and_a_window_later(run):
    slow = [(second + 0.01, "f", 0.95) for second in range(40)]  # it adds at 1, 16 and 31 s
    assert run(slow, 40)["replicas.mean"] == approx(1 + (39 + 24 + 9) / 40)
    assert run(slow, 40, workload__defaults__replicas=2)["replicas.peak"] == 2


@pytest.mark.parametrize(("quick", "replicas"), [(98, 2), (99, 1)])
def test_one_call_in_a_hundred_may_be_slow(run, quick, replicas):
    rows = [(0.5, "f", 0.95)] + [(1.5 + 0.001 * number, "f", 0.0001) for number in range(quick)]
    assert run(rows, 20)["replicas.peak"] == replicas


def test_misses_and_the_time_for_which_they_are_in_the_window(run):
    service = run([(0.5, "f", 1.2), (20, "f", 0.1)], 50)
    assert (service["tail_limit.miss_share"], service["tail_limit.time_over_share"]) == approx((0.5, 0.1))


@pytest.mark.parametrize(("together", "replicas", "missed"), [(4, 1, 0), (5, 2, 0), (6, 3, 1 / 6)])
def test_a_limit_may_be_a_multiple_of_each_calls_own_duration(run, together, replicas, missed):
    service = run([(1, "f", 30)] * together, 200, limit="5x")
    assert (service["replicas.peak"], service["tail_limit.miss_share"]) == approx((replicas, missed))


def test_a_call_that_times_out_counts_with_the_time_that_it_took(run):
    calls = {"enabled": True, "timeout": "0.95 s", "after_timeout": "cancel"}
    service = run([(0.5, "f", 5)], 20, platform__calls=calls)
    assert (service["replicas.peak"], service["tail_limit.miss_share"]) == (2, 1)


def test_a_replica_that_never_finds_memory_is_given_up_too(run):
    service = run([(0.5, "f", 0.95)], 1000, hardware__memory="300 MB")
    assert service["replicas.mean"] == approx(1 + 300 / 1000)


def test_background_work_keeps_its_own_replicas():
    document = poisson([compute(0.001)], 10, 100) | {"hardware": {"nodes": 4, "cores": 2}}
    document["workload"]["background"] = {"job": {"threads": 8, "replicas": 1, "steps": [compute(0.01)]}}
    for platform in (PLATFORM, {}):
        assert cell(document | {"platform": platform}).services["job"]["busy_cores"] == approx(2, abs=0.02)


def test_each_parameter_moves_a_result():
    document = poisson([{"compute": {"exponential": "50 ms"}}], 15, 3000) | {"platform": PLATFORM}
    document["workload"]["defaults"] = {"cores": 1, "tail_limit": "0.8 s"}
    changes = {"check_every": "5 s", "tail_window": "20 s", "tail_percentile": "50%", "scale_out_at": "60%"}
    changes |= {"scale_out_replicas": 2, "scale_in_window": "20 s", "min_replicas": 2}
    assert_moves(document, {f"platform.keep_alive.{key}": value for key, value in changes.items()})
    document["platform"] = PLATFORM | {"keep_alive": {"policy": "latency_target", "scale_in_window": "20 s"}}
    assert_moves(document, {"platform.keep_alive.scale_in_at": "5%", "workload.defaults.tail_limit": "5x"})


def test_thresholds_must_be_in_order():
    document = poisson([compute(1)], 1, 1) | {"platform": PLATFORM}
    assert "less than `scale_out_at`" in refusal(document, platform__keep_alive__scale_in_at="95%")
