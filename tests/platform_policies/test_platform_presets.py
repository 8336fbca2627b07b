"""The presets of platforms: each on all hardware, and today's platforms by hand."""

import re
from functools import cache

import pytest
from pytest import approx  # noqa: PT013
from simulation.documents import causes, compute, one_service, poisson, replayed, wait
from simulation.support import ROOT, assert_ledgers_add_up, cell, cells, plan, warning_codes

from tailrace.backend.documents.bases import Bases
from tailrace.backend.documents.presets import preset, preset_names
from tailrace.engines.cell import Cell, compile_cell
from tailrace.engines.core.errors import InputError
from tailrace.engines.result import decode
from tailrace.engines.simulate import simulate
from tailrace.engines.workload.settings import Workload

TODAY = ["openwhisk", "knative", "lambda", "kubernetes"]
START_KINDS = ["container", "microvm", "snapshot"]
SMALL = poisson(
    [compute(0.0002), {"parallel": [[{"call": "data"}], [{"offload": "100 us"}]]}, {"send": "data"}],
    50,
    6,
    data=[{"read": "1 kB"}, compute(0.0001), {"write": "1 kB"}],
)


def on(platform, document, hardware="ideal"):
    return document | {"platform": {"base": platform}, "hardware": {"base": hardware}}


@cache
def section(layer, name):
    """A preset as validated settings. Planning each pair's whole document would take far longer."""
    tree = Bases().expanded(preset(layer, name), layer)
    return Cell.model_fields[layer].annotation.model_validate(tree.plain())


@pytest.mark.parametrize("platform", preset_names("platform"))
def test_a_platform_runs_on_all_hardware_or_is_refused_with_the_reason(platform):
    workload, refusals = Workload.model_validate(SMALL["workload"]), {}
    for hardware in preset_names("hardware"):
        layers = {"hardware": section("hardware", hardware), "platform": section("platform", platform)}
        try:
            compiled = compile_cell(Cell(**layers, workload=workload), None)
        except InputError as error:
            refusals[hardware] = str(error)
            continue
        result = decode(simulate(compiled.engine_input, 1, None, lambda share: None))
        assert result.latencies.count.sum() == 6, hardware
    assert len(refusals) < len(preset_names("hardware"))
    # Cores can belong only to replicas that always run.
    owned = [name for name in refusals if section("hardware", name).scheduler.policy == "owned"]
    unexpected = refusals.keys() - {*owned} if platform != "ideal" else refusals
    assert not (unexpected and platform in ["ideal", *TODAY, *START_KINDS]), refusals
    assert all(re.match(r"(hardware|platform)[\w.]*: .{20}", each) for each in refusals.values()), refusals


@pytest.mark.parametrize("platform", TODAY + START_KINDS)
def test_a_call_graph_is_served_in_full_on_the_default_hardware(platform):
    document = on(platform, {"workload": {"base": "storefront", "load": 0.02, "requests": 2000}}, "server-40")
    result = cell(document, workload__warmup="20 s")
    assert result.metrics["requests.completed"] == result.metrics["requests.offered"]
    assert result.metrics["latency.p50_s"] < 0.05
    assert_ledgers_add_up(result)


@pytest.mark.parametrize("platform", TODAY + START_KINDS)
def test_no_setting_of_a_preset_is_idle(platform):
    (planned,) = plan(on(platform, SMALL)).cells
    assert not planned.warnings


@pytest.mark.parametrize(
    ("platform", "first", "later"),
    [("container", 1.5, 0.5), ("microvm", 1.337, 0.337), ("snapshot", 1.337, 0.071)],
)
def test_a_later_start_on_a_node_skips_what_the_first_left_there(tmp_path, platform, first, later):
    metrics = cell(on(platform, replayed(tmp_path, (0, "f", 1), (999, "f", 1)))).metrics
    assert metrics["latency.max_s"] == approx(1 + first)
    assert metrics["latency.mean_s"] == approx(1 + (first + later) / 2)


@pytest.mark.parametrize(
    ("platform", "warm", "cold"), [("openwhisk", 600, 603), ("knative", 93, 95), ("lambda", 360, 364)]
)
def test_how_long_each_platform_keeps_an_idle_function(tmp_path, platform, warm, cold):
    def starts(second):
        document = on(platform, replayed(tmp_path, (0, "f", 1), (second, "f", 1)))
        return cell(document, hardware__nodes=4).metrics["sandbox.cold_starts"]

    assert (starts(warm), starts(cold)) == (1, 2)


def test_kubernetes_is_never_cold(tmp_path):
    assert causes(cell(on("kubernetes", replayed(tmp_path, (0, "f", 1), (9999, "f", 1))))) == {"compute": 1}


def test_a_warm_call_on_openwhisk_pays_for_the_controller(tmp_path):
    document = on("openwhisk", replayed(tmp_path, (0, "f", 1), (9, "f", 1)))
    assert cell(document, workload__warmup="5 s").metrics["latency.mean_s"] == approx(1 + 0.006 + 0.009)


@pytest.mark.parametrize(("platform", "limit"), [("openwhisk", 60), ("knative", 300), ("lambda", 3)])
def test_a_call_that_outlasts_the_timeout_fails_in_sight(tmp_path, platform, limit):
    document = on(platform, replayed(tmp_path, (0, "f", limit * 0.99), (0, "g", limit * 1.01)))
    result = cell(document, hardware__cores=2)
    assert (result.metrics["requests.completed"], result.metrics["requests.failed"]) == (1, 1)
    codes = {"lost_requests", "trace_outlasts_limit"}
    assert codes <= warning_codes(result)
    raised = {f"platform.calls.{key}": f"{2 * limit} s" for key in ("timeout", "execution_limit")}
    assert not codes & warning_codes(cell(document, hardware__cores=2, **raised))


def test_lambda_rejects_calls_beyond_a_thousand_at_once():
    metrics = cell(on("lambda", one_service([wait(2)], "10000/s", 1200))).metrics
    assert (metrics["requests.completed"], metrics["requests.rejected"]) == (1000, 200)


@pytest.mark.parametrize(("memory", "seconds"), [("1769 MB", 0.1), ("884.5 MB", 0.2), ("176.9 MB", 1)])
def test_lambda_gives_cpu_in_proportion_to_memory(memory, seconds):
    document = on("lambda", one_service({"steps": [compute(0.1)], "memory": memory}))
    latency = cell(document, platform__sandbox__cold_start=0).metrics["latency.mean_s"]
    assert latency == approx(seconds, abs=0.02)  # within a period


def test_lambda_does_not_throttle_a_trace_twice(tmp_path):
    document = on("lambda", replayed(tmp_path, (0, "f", 0.1)))
    document["platform"]["sandbox"] = {"cold_start": 0}
    assert cell(document).metrics["latency.mean_s"] == approx(0.1)
    again = cell(document, platform__limits__trace_ran_under_them=False)
    assert again.metrics["latency.mean_s"] == approx(0.1 * 1769 / 128, abs=0.02)


def test_openwhisk_switches_to_the_histogram_with_one_key(tmp_path):
    """A call every 20 minutes always finds a fixed keep-alive over; the histogram learns the period."""
    document = on(
        "openwhisk", replayed(tmp_path, *[(1230 * call, "f", 1) for call in range(20)]), "server-40"
    )
    variants = {
        "ten minutes": {"platform.keep_alive.timeout": "10 min"},
        "histogram": {"platform.keep_alive.policy": "histogram"},
    }
    fixed, histogram = cells(document | {"variants": variants}, hardware__nodes=8)
    assert (fixed.metrics["sandbox.cold_starts"], histogram.metrics["sandbox.cold_starts"]) == (20, 1)
    assert not [each for each in histogram.warnings if each.code == "unused_setting"]


def test_the_examples_of_the_manual_are_planned_without_a_warning():
    found = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/platforms.md").read_text(encoding="utf-8"), re.S)
    assert found
    assert not [each for text in found for planned in plan(text).cells for each in planned.warnings]
