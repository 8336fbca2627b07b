"""The `threads` step: barriers, efficiency and makespan."""

import re

import pytest
from explain.recorded import outline, timeline_of
from hardware.documents import batch, poisson, us
from pytest import approx  # noqa: PT013
from simulation.support import assert_ledgers_add_up, cell, refusal

UNEVEN = {"compute": {"exponential": "1 ms"}}
SLICES = {"policy": "queues", "time_slice": "10 ms"}


def team(count, rounds, step=None, **keys):
    return [{"threads": {"count": count, "rounds": rounds, "steps": [step or {"compute": "1 ms"}], **keys}}]


@pytest.mark.parametrize(("barrier", "busy"), [("block", 12 / 25), ("spin", 1)])
def test_a_round_takes_as_long_as_the_slowest_of_four_exponentials(barrier, busy):
    result = cell(batch(team(4, 4000, UNEVEN, barrier=barrier), cores=4))
    harmonic = 25 / 12
    assert result.metrics["batch.makespan_s"] == approx(4 * harmonic, rel=0.03)
    assert result.metrics["threads.efficiency"] == approx(1 / harmonic, rel=0.03)
    assert result.metrics["utilization.cpu"] == approx(busy, rel=0.03)
    assert result.metrics["threads.lagging_share"] == 0
    assert result.breakdown["mean"]["compute"] == result.metrics["latency.mean_s"]


def test_without_barriers_threads_drift_apart_and_lose_little():
    metrics = cell(batch(team(4, 4000, UNEVEN, barrier="none"), cores=4)).metrics
    assert metrics["threads.efficiency"] > 0.95
    assert metrics["threads.lagging_share"] == approx(3 / 4, abs=0.03)
    assert metrics["threads.rounds"] == 16_000


@pytest.mark.parametrize(
    ("keys", "scheduler", "ms"),
    [
        ({"barrier": "block"}, {}, 4),
        ({"barrier": "spin"}, {}, 204),
        ({"barrier": "spin", "spin_limit": "5 ms"}, {}, 9),
        ({"barrier": "spin"}, SLICES, 13),  # the first spins to the end of its slice
    ],
)
def test_on_one_core_a_spinning_thread_holds_up_the_other(keys, scheduler, ms):
    result = cell(batch(team(2, 2, **keys), cores=1, scheduler=scheduler))
    assert result.metrics["batch.makespan_s"] == us(1000 * ms)
    assert result.metrics["threads.efficiency"] == approx(2 / ms)
    assert_ledgers_add_up(result)


def test_only_a_thread_that_blocks_pays_a_switch_at_each_barrier():
    def switches(barrier):
        document = batch(team(3, 50, UNEVEN, barrier=barrier), cores=3, switch={"policy": "software"})
        return cell(document).metrics["scheduler.switches"]

    assert switches("spin") == 3
    assert switches("block") == 3 + 2 * 49


def test_virtual_cpus_limit_the_threads_that_run():
    platform = {"base": "plain-vms", "virtual_cpus": {"count": 2}}
    assert cell(batch(team(6, 10), cores=8) | {"platform": platform}).metrics["batch.makespan_s"] == us(
        30_000
    )


@pytest.mark.parametrize("rounds", [3, 700, 10_000])
def test_a_team_that_straddles_the_window_is_as_efficient_as_its_rounds(rounds):
    """Two even threads on one core get half of it each."""
    document = poisson([{"wait": "1 ms"}], 10, 10, cores=1)
    document["workload"] |= {"warmup": "0.3 s", "background": {"solver": {"steps": team(2, rounds)}}}
    assert cell(document).metrics["threads.efficiency"] == approx(0.5, rel=0.01)


def test_a_round_that_is_cut_short_is_left_out_of_the_efficiency():
    limit = {"enabled": True, "execution_limit": "1.5 ms"}
    assert cell(batch(team(2, 2), cores=2), platform__calls=limit).metrics["threads.efficiency"] == 1


def test_a_batch_that_never_ends_has_no_makespan():
    """The run gives up on so much work in flight."""
    metrics = cell(batch(team(100_000, 1), 20, cores=2)).metrics
    assert metrics["requests.unfinished"] > 0
    assert metrics["batch.makespan_s"] is None


def test_one_round_is_a_fan_out():
    document = batch(team(100, 1, {"call": "leaf"}), 20, {"leaf": {"steps": [{"wait": "1 ms"}]}})
    assert cell(document).metrics["latency.max_s"] == us(1000)


@pytest.mark.parametrize("platform", ["ideal", "firecracker-per-function", "mxfaas"])
@pytest.mark.parametrize("barrier", ["block", "spin"])
def test_teams_can_be_cancelled_anywhere(platform, barrier):
    steps = team(3, 4, {"parallel": [[UNEVEN], [{"wait": "200 us"}]]}, barrier=barrier)
    document = poisson(steps, 150, 300, cores=4, scheduler=SLICES | {"time_slice": "300 us"})
    document["hardware"]["switch"] = {"policy": "dispatcher"}
    document["platform"] = {"base": platform, "calls": {"enabled": True, "execution_limit": "14 ms"}}
    result = cell(document, platform__keep_alive={"policy": "always"})
    assert_ledgers_add_up(result)
    assert result.metrics["requests.timed_out"] > 0
    assert result.metrics["requests.completed"] > 0
    assert result.metrics["requests.unfinished"] == 0


@pytest.mark.parametrize("barrier", ["block", "spin"])
def test_a_timeline_follows_the_last_thread_of_each_round(barrier):
    found = timeline_of(
        batch(team(3, 6, {"compute": {"empirical": ["1 ms", "2 ms", "4 ms"]}}, barrier=barrier))
    )
    assert found.ledger_ns == {"compute": found.latency_ns}
    critical = re.findall(r"\*compute (\d+)-(\d+)", "\n".join(outline(found)))
    assert sum(int(end) - int(start) for start, end in critical) * 10**6 == found.latency_ns


def test_what_cannot_work_is_refused():
    assert "needs `barrier: spin`" in refusal(batch(team(2, 2, spin_limit="1 ms")))
    assert "the limit is 100,000,000" in refusal(batch(team(1000, 10**6)))
