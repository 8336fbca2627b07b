"""Claims about queues whose every number can be worked out by hand."""

import re
from contextlib import closing
from pathlib import Path

import pytest
from service.support import Tailrace, steady

from tailrace.backend.client.local import follow
from tailrace.backend.client.progress import progress_bar
from tailrace.backend.fidelity import service
from tailrace.backend.fidelity.reproductions import read_reproduction
from tailrace.backend.store.store import open_store
from tailrace.engines.core.errors import InputError
from tailrace.workers.job import Limits
from tailrace.workers.local import LocalExecutor

# A request every 10, 5 or 2.5 ms takes 4 ms on a slow core, and 1 ms on a fast one. Then it waits for 1 ms.
SPEEDS = steady(
    requests=1000,
    variants={"slow-core": {}, "fast": {"workload.defaults.speed": 4}},
    sweep={"workload.load": [1, 2, 4]},
)
SPEEDS["workload"]["services"] = {
    "api": {"steps": [{"compute": "4 ms"}, {"call": "disk"}]},
    "disk": {"steps": [{"wait": "1 ms"}]},
}
ENTRIES = {"base": "speeds.yaml", "sweep": {"workload.load": None, "workload.mix": ["api", "disk"]}}
RATIO = "fast.latency.p99_s / slow_core.latency.p99_s"
CALM = {"at": {"workload.load": 1}}


def claim(value, **keys):
    given = {
        "id": "c",
        "claim": "A claim",
        "published": 0.4,
        "unit": "ratio",
        "place": "§1",
        "role": "predicted",
    }
    return given | {"experiment": "speeds", "value": value} | keys


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = Tailrace(tmp_path_factory.mktemp("queues"))
    desk.save(SPEEDS, "speeds.yaml")
    desk.save(ENTRIES, "entries.yaml")
    return desk


@pytest.fixture(scope="module")
def row(desk):
    with (
        open_store(desk.home, f"sqlite:///{desk.folder}/own.db") as store,
        closing(LocalExecutor(1)) as executor,
    ):

        def wait(ids):
            with progress_bar("") as bar:
                follow(store, executor, Limits(4 * 10**9, 60), ids, bar)

        def compute(value, **keys):
            desk.save({"name": "Queues", "source": "Theory", "claims": [claim(value, **keys)]}, "claims.yaml")
            found = read_reproduction(str(desk.folder))
            service.check(store, found, found.content.claims)
            return service.compute(store, found, found.content.claims, wait, use_cache=True)[0][0]

        yield compute


@pytest.mark.parametrize(
    ("value", "keys", "expected"),
    [
        (RATIO, CALM, 2 / 5),
        (f"geomean({RATIO})", {"at": {"workload.load": [1, 2]}}, 2 / 5),
        ("100 * fast.breakdown.mean.wait / fast.latency.mean_s", CALM, 50),
        ('fast.services("api").latency.p99_s / fast.services("disk").latency.p99_s', CALM, 2),
        ("mean(fast.services().latency.mean_s)", {}, 0.0015),
        ('sum(max(fast.services("api", "disk").latency.mean_s, over="service"))', {}, 0.006),
        ("sum(fast.throughput_rps > 150)", {}, 2),
        ('max(where(fast.point("workload.load"), fast.utilization.cpu < 0.3))', {}, 2),
        ("abs(-fast.latency.mean_s) ** 2", CALM, 4e-6),
        ("fast.components.core_active + fast.components.node_idle - fast.energy.total_j + 1", CALM, 1),
        (
            "busy.throughput_rps / fast.throughput_rps",
            CALM | {"cells": {"busy": {"variant": "fast", "at": {"workload.load": 4}}}},
            4,
        ),
        (
            "mean(each.latency.mean_s / fast.latency.mean_s)",
            CALM | {"cells": {"each": {"experiment": "entries"}}},
            (5 / 2 + 1 / 2) / 2,
        ),
    ],
)
def test_values(row, value, keys, expected):
    assert row(value, **keys).simulated == pytest.approx(expected, rel=0.002)


def test_an_unstable_cell_is_named_and_gives_no_latency_unless_it_is_left_out(row):
    whole = row(f"mean({RATIO})")
    assert (whole.simulated, whole.agrees) == (None, False)
    assert "slow-core at workload.load=4" in whole.reason
    rest = row(f"mean({RATIO})", leave_out_unstable=True)
    assert (rest.simulated, rest.left_out) == (pytest.approx(0.4), ["slow-core at workload.load=4"])
    assert row(f"mean({RATIO})", leave_out_unstable=True, at={"workload.load": 4}).simulated is None


def test_a_ratio_to_zero_has_no_value(row):
    assert "ratio to 0" in row("1 / fast.requests.failed", **CALM).reason


@pytest.mark.parametrize(
    ("published", "bound", "agrees"),
    [(0.53, None, True), (0.54, None, False), (0.1, "at_least", True), (0.39, "at_most", False)],
)
def test_agreement_and_the_cause_of_a_miss(row, published, bound, agrees):
    found = row(RATIO, published=published, bound=bound, miss="Why", **CALM)
    assert (found.agrees, found.miss) == (agrees, None if agrees else "Why")


@pytest.mark.parametrize(
    ("value", "keys", "cause"),
    [
        (RATIO, {}, "3 values, along workload.load"),
        ("0.4 * 1", {}, "reads no cell"),
        ("fats.latency.p99_s", CALM, "did you mean 'fast'"),
        ("fast.latency.p99", CALM, "did you mean 'latency.p99_s'"),
        ('fast.services("dsik").calls', CALM, "did you mean 'disk'"),
        ("maen(fast.duration_s)", {}, "did you mean 'mean'"),
        ('mean(fast.duration_s, over="load")', {}, "no axis 'load'"),
        ("[fast.duration_s][0]", CALM, "no meaning"),
        ("fast.duration_s +", CALM, "not an expression"),
        (RATIO, {"at": {"workload.load": 3}}, "never 3; it is 1, 2, 4"),
        (RATIO, {"experiment": "speed"}, "did you mean 'speeds'"),
        (RATIO, {"role": "not modelled"}, "has a `reason`"),
    ],
)
def test_refusals(row, value, keys, cause):
    with pytest.raises(InputError, match=rf"claims.yaml, line 1: claims\[0\].*{re.escape(cause)}"):
        row(value, **keys)


def test_the_manuals_claims_in_a_terminal(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/fidelity.md").read_text(encoding="utf-8")
    desk = Tailrace(tmp_path)
    desk.save(re.findall(r"```yaml\n(.*?)```", manual, re.S)[0], "claims.yaml")
    variants = {"one core": {}, "two cores": {"hardware.cores": 2}}
    desk.save(steady("8 ms", 1000, variants=variants, sweep={"workload.load": [1, 2]}), "latency.yaml")
    shown = desk.call("fidelity", ".", "--jobs", "1").stdout
    assert re.search(r"two-01 .* predicted +0.3 +1 +ratio +miss: \+233%", shown)
    assert re.search(r"two-02 .* ≥ 40 +0 +percent +miss: not met", shown)
    assert (
        "cold caches. Warnings on its cells: few_samples. Left out as unstable: one core at workload.load=2."
        in shown
    )
    assert "Shortened runs: 20,000" in shown
    assert shown.rstrip().endswith("0 of 1 predicted claims within 25%")
    desk.fresh = True
    (sample,) = desk.json("fidelity", ".", "--quick")
    assert desk.json("check", sample["experiment"])["cached"] == 4


def test_an_example_is_known_by_its_name(tmp_path):
    desk = Tailrace(tmp_path)
    assert desk.json("check", "node-size")["cells"] == 9
    assert "did you mean 'node-size'" in desk.call("check", "node-sise").stderr


def test_a_mechanism_must_be_one_that_the_experiments_use(desk, tmp_path):
    content = {"name": "Queues", "source": "Theory", "mechanisms": ["fifo_schedular"]}
    desk.save(content | {"claims": [claim(RATIO, **CALM)]}, "claims.yaml")
    found = read_reproduction(str(desk.folder))
    with (
        open_store(tmp_path) as store,
        pytest.raises(InputError, match=r"mechanisms\[0\]: .*'fifo_scheduler'"),
    ):
        service.check(store, found, found.content.claims)
