"""Searches whose answers follow from queueing theory."""

import math

import pytest
from service.support import Tailrace, children, is_alive, until
from simulation.documents import replayed
from simulation.support import cell, plan, refusal, results, warning_codes

from tailrace.engines.goals import trials
from tailrace.engines.result import decode
from tailrace.engines.simulate import simulate

SEARCH = {"goal": "capacity"}
EXPONENTIAL = [{"compute": {"exponential": "1 ms"}}]
FIXED = [{"compute": "1 ms"}]


def queue(steps, slo, *, process="poisson", rate=300, requests=20_000, cores=1, search=SEARCH, **top):
    arrivals = {"process": process, "rate": f"{rate}/s"}
    workload = {"arrivals": arrivals, "requests": requests, "services": {"api": {"steps": steps}}}
    return {
        "hardware": {"base": "ideal", "cores": cores},
        "workload": workload,
        "slo": slo,
        "search": search,
        **top,
    }


@pytest.fixture
def probes(monkeypatch):
    """The result of each simulation that a search makes."""
    seen = []

    def counted(*arguments):
        seen.append(simulate(*arguments))
        return seen[-1]

    monkeypatch.setattr(trials, "simulate", counted)
    return seen


def test_mm1_and_a_core_twice_as_fast():
    variants = {"one": {}, "fast": {"workload.defaults.speed": 2}}
    found = results(queue(EXPONENTIAL, {"p99": "10 ms"}, requests=40_000, replications=3, variants=variants))
    slow, fast = found.cells
    exact = [service_rate - math.log(100) / 0.010 for service_rate in (1000, 2000)]
    low, high = slow.intervals["capacity.rps"]
    assert low < exact[0] < high < 1.2 * low
    ratio = fast.ratios["capacity.rps"]
    assert ratio.low < exact[1] / exact[0] < ratio.high
    assert slow.metrics["latency.p99_s"] == pytest.approx(0.010, rel=0.03)
    assert slow.metrics["utilization.cpu"] == pytest.approx(slow.metrics["capacity.rps"] / 1000, rel=0.02)
    assert slow.metrics["capacity.load"] == pytest.approx(slow.metrics["capacity.rps"] / 300)
    assert set(fast.ratios) == {"capacity.rps"}
    assert "windows_differ" not in warning_codes(fast)
    assert found.verdicts[0].sentence.startswith("Capacity is 2.")
    assert [each.metric for each in found.verdicts[0].findings] == ["capacity.rps"]


@pytest.mark.parametrize(("rate", "most_probes"), [(700, 10), (1, 19), (1_000_000, 18)])
def test_even_arrivals_saturate_a_core_at_its_service_rate(probes, rate, most_probes):
    found = cell(queue(FIXED, {"max": "1 ms"}, process="constant", rate=rate, requests=3000))
    assert 1000 / 1.005 <= found.metrics["capacity.rps"] <= 1000.001
    assert len(probes) <= most_probes


def test_an_overloaded_probe_ends_early(probes):
    cell(queue(FIXED, {"max": "1 ms"}, process="constant", rate=10_000))
    first = decode(probes[0])
    assert first.stopped_early
    assert first.events < decode(probes[-1]).events / 5


def test_a_request_with_more_branches_than_a_hasty_probe_allows():
    fan = [{"parallel": [[{"wait": "1 ms"}]] * 1100}, *FIXED]
    found = cell(queue(fan, {"max": "2 ms"}, process="constant", rate=600, requests=30))
    assert found.metrics["capacity.rps"] == pytest.approx(1000, rel=0.005)


def test_a_multiple_is_of_each_variants_own_unloaded_latency():
    """M/D/1 has a mean of 1.5 service times at load 0.5."""
    variants = {"one": {}, "fast": {"workload.defaults.speed": 2}}
    found = results(queue(FIXED, {"mean": "1.5x"}, variants=variants))
    assert [each.metrics["capacity.rps"] for each in found.cells] == pytest.approx([500, 1000], rel=0.04)
    assert "the limit on mean latency is 750 µs against 1.50 ms" in found.verdicts[0].sentence


def test_sampling_a_trace_for_the_unloaded_latency_does_not_make_its_calls_dearer(tmp_path):
    document = replayed(tmp_path, *((second, "a", 0.01) for second in range(4000))) | {"slo": {"p99": "2x"}}
    found = cell(document, workload__requests=1000, workload__services={"a": {"cpu_growth": 0.5}})
    assert found.metrics["unloaded.mean_s"] == pytest.approx(0.01)


def test_unloaded_latency_holds_no_other_work_and_no_cold_start():
    steps = [{"parallel": [FIXED, FIXED]}, {"wait": "3 ms"}, {"send": "job"}]
    found = cell(
        queue(steps, {"p99": "5x"}, rate=900, requests=2000, search=None),
        workload__background={"batch": {"steps": FIXED}},
        workload__services__job={"steps": [{"compute": "200 ms"}]},
        platform={"sandbox": {"cold_start": "10 ms"}, "keep_alive": {"policy": "fixed", "timeout": "1 s"}},
    )
    assert found.metrics["unloaded.mean_s"] == pytest.approx(0.005)
    assert (found.slo_s, found.slo_met) == ({"latency.p99_s": pytest.approx(0.025)}, False)
    assert "capacity.rps" not in found.metrics


def test_a_trace_is_searched_by_its_copies(tmp_path):
    """Four copies of a core's worth of work fill four cores; a fifth is too many."""
    trace = tmp_path / "even.csv"
    trace.write_text("time_s,function,duration_s\n" + "".join(f"{n},f,0.999\n" for n in range(1000)))
    found = cell(
        {"hardware": {"cores": 4}, "workload": {"trace": trace}, "slo": {"max": "1x"}, "search": SEARCH}
    )
    assert found.metrics["unloaded.mean_s"] == pytest.approx(0.999)
    assert found.metrics["capacity.rps"] == pytest.approx(4, rel=0.01)


def test_capacity_above_a_load_that_is_too_low_to_keep_a_sandbox_warm():
    platform = {"sandbox": {"cold_start": "2 ms"}, "keep_alive": {"policy": "fixed", "timeout": "10 ms"}}
    found = cell(
        queue(FIXED, {"p99": "2.5 ms"}, process="constant", rate=5, requests=2000, platform=platform)
    )
    assert found.metrics["capacity.rps"] == pytest.approx(1000, rel=0.005)


@pytest.mark.parametrize(
    ("steps", "code", "sentence"),
    [
        ([{"compute": "3 ms"}], "slo_never_met", "No load meets the SLO."),
        ([{"wait": "1 ms"}], "slo_always_met", "Every load tried meets the SLO."),
    ],
)
def test_no_capacity(steps, code, sentence):
    found = results(queue(steps, {"p99": "2 ms"}, requests=1000))
    assert found.cells[0].metrics["capacity.rps"] is None
    assert code in warning_codes(found.cells[0])
    assert found.verdicts[0].sentence == sentence


def test_runs_too_short_for_a_queue_to_build_are_marked():
    assert "short_probes" in warning_codes(cell(queue(FIXED, {"p99": "2 ms"}, requests=2000, cores=500)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"slo": None}, "slo: a search for capacity needs a limit"),
        ({"workload.arrivals": {"process": "closed_loop", "clients": 2}}, "a closed loop has no rate"),
        ({"slo.p99": "0x"}, "more than 0x"),
        ({"slo.p99": 5}, "as in 5x"),
        ({"search.goal": "speed"}, "must be 'capacity'"),
    ],
)
def test_refusals(change, cause):
    assert cause in refusal(queue(FIXED, {"p99": "5x"}), **change)


def test_the_limit_is_part_of_a_run_only_in_a_search():
    def ids(search):
        sweep = {"slo.p99": ["5x", "2.5x", "5 ms"]}
        return {each.runs[0].id for each in plan(queue(FIXED, None, search=search, sweep=sweep)).cells}

    assert (len(ids(SEARCH)), len(ids(None))) == (3, 2)


def test_progress_only_rises():
    shares = []
    simulate(plan(queue(FIXED, {"p99": "5x"})).cells[0].engine_input, 1, None, shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.1 < 0.7 < shares[-1] <= 1


def test_a_search_from_the_command_line_is_cached(tmp_path):
    desk = Tailrace(tmp_path)
    spec = desk.save(queue(FIXED, {"max": "1x"}, process="constant", rate=250, requests=1000))
    assert "Capacity is 1,000/s." in desk.call("run", spec).stdout
    assert desk.json("check", spec)["cached"] == 1


def test_a_search_shows_progress_and_can_be_cancelled(tmp_path):
    with Tailrace(tmp_path).serve("--jobs", "1") as api:
        id = api.submit(queue(FIXED, {"p99": "5 ms"}, requests=10**9, replications=1))
        until(lambda: api.experiment(id)["progress"] > 0)
        (worker,) = children(api.process.pid)
        assert api.post(f"/experiments/{id}/cancel").json()["status"] == "cancelled"
        until(lambda: not is_alive(worker))


def test_a_gain_within_the_searchs_step_is_no_verdict():
    document = queue(FIXED, {"p99": "2 ms"}, process="constant", requests=2000)
    variants = {
        name: {"workload.defaults.speed": speed} for name, speed in zip("abc", (1, 1.006, 1.05), strict=True)
    }
    found = results(document | {"variants": variants})
    assert found.cells[1].metrics["capacity.rps"] > found.cells[0].metrics["capacity.rps"]
    outcomes = [{each.metric: each.outcome for each in said.findings} for said in found.verdicts]
    assert [each["capacity.rps"] for each in outcomes] == ["same", "better"]
