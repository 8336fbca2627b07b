"""Time slices and stealing in a queue for each core, and the sockets and caches of a node."""

import pytest
from hardware.documents import batch, poisson, us
from simulation.support import assert_ledgers_add_up, assert_moves, cell, plan, refusal

from tailrace.backend.drawings.machine import draw_machine
from tailrace.engines.cell import Cell

CREDIT = {"base": "xen-credit"}
TWO_SOCKETS = CREDIT | {"topology": {"sockets": 2}}


def test_two_jobs_take_turns():
    """The first runs 0-30, 60-90 and 120-135 ms; the second ends at 150."""
    result = cell(batch([{"compute": "75 ms"}], 2, cores=1, **CREDIT))
    assert (result.metrics["latency.mean_s"], result.metrics["scheduler.preemptions"]) == (us(142_500), 4)
    assert_ledgers_add_up(result)


def test_work_that_ends_with_its_slice_does_not_queue_again():
    metrics = cell(batch([{"compute": "30 ms"}], 2, cores=1, **CREDIT)).metrics
    assert (metrics["latency.mean_s"], metrics["scheduler.preemptions"]) == (us(45_000), 0)


def test_waking_work_waits_for_the_rest_of_a_slice():
    """It wakes at 70 ms, and the other's third slice ends at 90."""
    document = batch([{"wait": "70 ms"}, {"compute": "1 ms"}], cores=1, **CREDIT)
    document["workload"]["background"] = {"other": {"steps": [{"compute": "1 s"}]}}
    assert cell(document).breakdown["mean"]["core_queue"] == us(20_000)


@pytest.mark.parametrize(("stealing", "last"), [(True, 20), (False, 30)])
def test_an_idle_core_steals(stealing, last):
    """Four branches wake on their parent's core, and the idle core takes one of them at once."""
    steps = [{"compute": "0 s"}, {"parallel": [[{"compute": "10 ms"}]] * 4}]
    document = batch(steps, cores=2, scheduler={"policy": "round_robin", "stealing": stealing})
    assert cell(document).metrics["latency.mean_s"] == us(last * 1000)


def test_stealing_gives_the_mean_of_one_queue():
    """Erlang C for two cores at half load: a wait of a third of the service time."""
    document = poisson([{"compute": {"exponential": "1 ms"}}], 1000, 100_000, cores=2, **CREDIT)
    assert cell(document).breakdown["mean"]["core_queue"] == pytest.approx(1e-3 / 3, rel=0.06)


def test_work_gets_on_though_a_switch_outlasts_the_slice():
    scheduler = {"policy": "round_robin", "time_slice": "1 us"}
    switch = {"policy": "software", "cost": "5 us"}
    result = cell(batch([{"compute": "10 us"}], 2, cores=1, scheduler=scheduler, switch=switch))
    assert result.breakdown["mean"]["compute"] == us(10)


@pytest.mark.parametrize(("cache", "last"), [(None, 10), (0, 20), (1, 30)])
def test_pinned_work_keeps_to_the_cores_of_its_cache(cache, last):
    """Five cores are three and two."""
    document = batch([{"compute": "10 us"}], 5, cores=5, **TWO_SOCKETS)
    assert cell(document, workload__defaults__pinned_cache=cache).metrics["latency.max_s"] == us(last)


@pytest.mark.parametrize(("sockets", "fetches"), [(1, 1), (2, 2)])
def test_each_last_level_cache_is_filled_on_its_own(sockets, fetches):
    """Two branches on two cores, the second after the first has fetched 1,000 lines at 20 ns each."""
    warmth = {"enabled": True} | {name: {"enabled": False} for name in ("l2", "tlb", "btb", "predictor")}
    document = batch([{"compute": "1 ms"}], 2, cores=2, warmth=warmth, topology={"sockets": sockets})
    result = cell(document, workload__defaults__hot_bytes="64 kB")
    assert result.breakdown["mean"]["refill"] == us(20 * fetches / 2)


def test_the_drawing_shows_sockets_and_caches():
    document = batch([{"compute": "1 us"}], cores=16, topology={"sockets": 2, "caches_per_socket": 4})
    drawing = draw_machine(Cell.model_validate(document))
    groups = [(part.label, part.cores) for part in drawing.parts if part.place == "group"]
    assert groups == [("Socket", 8), ("Shared last-level cache", 2)]


def test_each_parameter_moves_a_result():
    document = poisson([{"compute": {"exponential": "10 ms"}}], 300, 200, cores=4, **CREDIT)
    changes = {"scheduler.time_slice": "1 ms", "scheduler.stealing": False}
    changes |= {"topology.sockets": 2, "topology.caches_per_socket": 2}
    assert_moves(document, {f"hardware.{key}": value for key, value in changes.items()})


def test_refusals():
    document = batch([{"compute": "1 us"}], cores=2, **TWO_SOCKETS)
    plan(document)
    assert "hardware.topology: a node is short of cores" in refusal(document, hardware__cores=1)
    assert "pinned_cache: there is no last-level cache 2" in refusal(
        document, workload__defaults__pinned_cache=2
    )
    assert "chooses the cores already" in refusal(
        document, workload__defaults__pinned_cache=1, hardware__domains__policy="groups"
    )
