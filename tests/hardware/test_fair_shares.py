"""The fair scheduler."""

import pytest
from hardware.documents import batch, poisson, traced, us
from simulation.support import assert_ledgers_add_up, assert_moves, cell, refusal

FAIR = {"policy": "fair"}


def latencies_ms(result):
    return {name: round(own["latency.max_s"] * 1000, 6) for name, own in result.services.items()}


def test_light_work_takes_the_core_from_heavy_work_at_once(tmp_path):
    document = traced(tmp_path, ["0,heavy,0.02", "0.01,light,0.001"], cores=1, scheduler=FAIR)
    result = cell(document)
    assert latencies_ms(result) == {"heavy": 21, "light": 1}
    assert result.metrics["scheduler.preemptions"] == 1
    assert_ledgers_add_up(result)


def test_without_the_lead_it_waits_for_the_end_of_the_turn(tmp_path):
    document = traced(tmp_path, ["0,heavy,0.02", "0.0005,light,0.001"], cores=1, scheduler=FAIR)
    waited = cell(document, **{"hardware.scheduler.wake_up_lead": "5 ms"})
    assert latencies_ms(waited) == {"heavy": 21, "light": 3.5}


@pytest.mark.parametrize("cores", [1, 4])
def test_a_replica_with_many_requests_gets_no_more_than_one_with_few(tmp_path, cores):
    """Each has half the cores, so the few are done in twice their own time."""
    rows = ["0,many,1"] * 8 * cores + ["0,few,1"] * cores
    found = latencies_ms(cell(traced(tmp_path, rows, cores=cores, scheduler=FAIR)))
    assert found == {"few": pytest.approx(2000, abs=10), "many": pytest.approx(9000, abs=10)}


def test_time_on_spare_cores_is_no_debt(tmp_path):
    """After ten seconds alone on both cores, `early` shares them for its last second of work."""
    rows = ["0,early,11"] * 2 + ["10,late,5"] * 2
    found = latencies_ms(cell(traced(tmp_path, rows, cores=2, scheduler=FAIR)))
    assert found == {"early": pytest.approx(12_000, abs=10), "late": pytest.approx(6000, abs=10)}


def test_short_turns_are_processor_sharing():
    """M/G/1-PS has a mean of S / (1 - load) whatever the distribution; in order of coming it has 1.5 ms."""
    document = poisson([{"compute": "1 ms"}], 500, 40_000, cores=1, scheduler=FAIR | {"turn": "20 us"})
    assert cell(document).metrics["latency.mean_s"] == pytest.approx(0.002, rel=0.04)


def test_equal_jobs_all_end_late():
    """In order of coming, their mean would be 12 ms."""
    result = cell(batch([{"compute": "6 ms"}], 3, cores=1, scheduler=FAIR))
    assert (result.metrics["latency.mean_s"], result.metrics["latency.max_s"]) == (us(15_000), us(18_000))


def test_each_parameter_moves_a_result(tmp_path):
    rows = ["0,a,0.03", "0.005,b,0.02", "0.007,c,0.001"]
    changes = {"turn": "1 ms", "sleeper_credit": "0 s", "wake_up_lead": "9 ms"}
    assert_moves(
        traced(tmp_path, rows, cores=1, scheduler=FAIR),
        {f"hardware.scheduler.{key}": value for key, value in changes.items()},
    )


def test_domains_are_refused():
    document = batch([{"compute": "1 ms"}], scheduler=FAIR, domains={"policy": "groups"})
    assert "the `fair` scheduler has one queue for the whole node" in refusal(document)
