"""Region scheduling: data sets in last-level caches, moves, access bits, regioning and cache assignment."""

import math

import pytest
from hardware.documents import traced, us
from pytest import approx  # noqa: PT013
from simulation.support import (
    assert_ledgers_add_up,
    assert_moves,
    cell,
    refusal,
    results,
    run_result,
    warning_codes,
)

CREDIT = {"base": "clovertown"}
MOVING = CREDIT | {"micro_scheduling": {"enabled": True}}
REGIONS = {"base": "regions"}
DECLARED = REGIONS | {"access_bits": {"enabled": False}, "regioning": {"declared": True}}
NO_FOOTPRINT = {"hot_bytes": 0, "streamed_bytes": 0}
APART = {"a": 0, "b": 1}


def memlat(hardware, size="4 MiB", touches=8192, seconds=(0.3, 0.5), **keys):
    service = {"data_sets": {"a": size, "b": size}, "steps": [{"compute": "0 s", "data_touches": touches}]}
    extent = {"warmup": f"{seconds[0]} s", "duration": f"{seconds[1]} s"}
    return {
        "hardware": hardware,
        "workload": {"base": "memlat", "services": {"memlat": service | keys}} | extent,
    }


def jobs(hardware, steps, count=1, **keys):
    workload = {"arrivals": {"process": "batch"}, "requests": count, "defaults": NO_FOOTPRINT}
    return {"hardware": hardware, "workload": workload | {"services": {"job": {"steps": steps, **keys}}}}


def mean(document, **overrides):
    return cell(document, **overrides).metrics["latency.mean_s"]


def touching(name, touches, compute="0 s"):
    return {"compute": compute, "data_set": name, "data_touches": touches}


def of_services(result, metric):
    return {name: metrics[metric] for name, metrics in result.services.items()}


def test_a_cold_set_misses_once_for_each_line_that_it_reaches():
    result = cell(jobs(CREDIT, [touching("a", 1000)], data_sets={"a": "64 kB"}))
    misses = 1000 * (1 - 1 / math.e)
    assert result.metrics["data_sets.miss_share"] == approx(misses / 1000)
    assert result.breakdown["mean"] == {
        "compute": us(52),
        "cache_miss": us(round(misses * 48) / 1000),
    } | dict.fromkeys(result.breakdown["mean"].keys() - {"compute", "cache_miss"}, 0)


@pytest.mark.parametrize(
    ("pattern", "size", "misses"),
    [("uniform", "16 MiB", 7 / 8), ("scan", "2 MiB", 0), ("scan", "2100 KiB", 1), ("uniform", "2 MiB", 0)],
)
def test_a_cache_holds_no_more_than_its_size_and_a_scan_needs_all(pattern, size, misses):
    metrics = cell(memlat(CREDIT, size, data_pattern=pattern)).metrics
    assert metrics["data_sets.miss_share"] == approx(misses, abs=1e-3)


def test_a_sandbox_loses_its_data_to_the_streams_of_others_but_not_to_its_own():
    """As in `hardware.warmth`: a step's given time holds what its own stream does to it."""
    document = memlat(CREDIT, "1 MiB", streamed_bytes="2 GB/s", pinned_cache=0)
    assert mean(document) == us(8192 * 0.052)
    other = {
        "streamed_bytes": "2 GB/s",
        "data_touch_rate": 0,
        "pinned_cache": 0,
        "steps": [{"compute": "50 us"}],
    }
    assert mean(document, workload__background={"other": other}) > 1.1 * 8192 * 52e-9


def test_two_sets_in_one_cache_hit_half_the_time_and_in_two_always():
    assert mean(memlat(CREDIT)) == approx(8192 * 76e-9, rel=1e-3)
    unified = cell(memlat(DECLARED))
    assert unified.metrics["latency.mean_s"] == us(8192 * 0.052 + 15.86)
    assert unified.metrics["regions.moves_per_s"] == approx(2263, abs=6)
    assert unified.breakdown["mean"]["cache_move"] == us(15.86)
    assert "oracle" in warning_codes(unified)
    assert_ledgers_add_up(unified)


@pytest.mark.parametrize(("size", "touches", "speed"), [("4 MiB", 661, 1), ("1 MiB", 8192, 0.964)])
def test_moves_do_not_pay_for_short_visits_or_for_data_that_fits(size, touches, speed):
    apart = memlat(MOVING, size, touches, data_caches=APART)
    assert mean(memlat(CREDIT, size, touches)) / mean(apart) == approx(speed, abs=1e-3)


@pytest.mark.parametrize("size", ["2 MiB", "4100 KiB"])
def test_unifying_leaves_together_what_fits_one_cache_or_overflows_all(size):
    assert cell(memlat(DECLARED, size)).metrics["regions.moves_per_s"] == 0


def test_a_move_pays_for_page_tables_and_refills():
    more = {"enabled": True, "per_cache_tables": False, "refill": "80 us"}
    result = cell(memlat(CREDIT | {"micro_scheduling": more}, data_caches=APART))
    assert result.breakdown["mean"]["cache_move"] == us(15.86 + 70 + 80)


def test_balancing_pairs_large_with_small():
    """Beside a set of 16 KiB, one of 4 MiB has room for 255 of its 256 parts."""
    document = {"workload": {"base": "memlat-pairing", "warmup": "1.5 s", "duration": "2 s"}}
    pins = {
        f"workload.background.{name}-{n}.pinned_cache": int(name == "small")
        for name in ("large", "small")
        for n in (1, 2)
    }
    balanced = cell(document | {"hardware": DECLARED}, hardware__cache_assignment__policy="balance")
    for result, touch in [(cell(document | {"hardware": CREDIT}, **pins), 76), (balanced, 52 + 48 / 257)]:
        paces = of_services(result, "data_sets.touches_per_s")
        assert [paces["large-1"], paces["large-2"]] == approx([1e9 / touch] * 2, rel=0.01)
    assert balanced.metrics["regions.moves_per_s"] == 0


@pytest.mark.parametrize(
    ("moving", "busy"),
    [({}, 0.75), ({"enabled": True}, 0.5), ({"enabled": True, "open_on_idle": True}, 0.75)],
)
def test_three_threads_of_one_cache_leave_the_other_idle(moving, busy):
    document = jobs(CREDIT | {"micro_scheduling": moving}, [{"wait": "1 s"}])
    threads = {"threads": 3, "data_caches": {"heap": 0}, "steps": [{"compute": "10 s"}]}
    assert cell(document, workload__background={"x": threads}).metrics["utilization.cpu"] == approx(busy)


def test_with_every_region_global_the_schedule_is_credits():
    steps = [{"compute": {"exponential": "20 ms"}}, {"wait": "1 ms"}, {"compute": "2 ms"}]
    workload = {
        "arrivals": {"rate": "130/s"},
        "requests": 300,
        "services": {"a": {"copies": 4, "steps": steps}},
    }
    credit, moving = (cell({"hardware": each, "workload": workload}) for each in (CREDIT, MOVING))
    assert credit.metrics["scheduler.steals"] > 0 < credit.metrics["scheduler.preemptions"]
    for name in ("latency.mean_s", "latency.p99_s", "scheduler.steals", "data_sets.miss_share"):
        assert moving.metrics[name] == approx(credit.metrics[name], rel=1e-12)


def test_pages_weigh_by_the_bits_in_their_history():
    """Each round is one period. Then the clock stands still for long, so the mean is the last estimate."""
    bits = [28, 28, 28, 28, 22, 22, 16, 16, 10, 3]
    steps = []
    for round in range(32):
        used = [touching(f"p{page}", 1000) for page, count in enumerate(bits) if round < count]
        steps += [*used, touching("p0", 0, f"{1_000_000 - 52_000 * len(used)} ns")]
    steps += [touching("p0", 0, "1 us"), {"wait": "10 h"}]
    hardware = CREDIT | {
        "warmth": {"scale": 0},
        "access_bits": {"enabled": True, "period": "1 ms", "per_page": "0 s"},
    }
    result = cell(jobs(hardware, steps, data_sets={f"p{page}": "4 KiB" for page in range(10)}))
    assert result.metrics["access_bits.working_set_mb"] == approx(6.75 * 4096e-6, rel=1e-5)


def test_a_scan_costs_its_pages_and_follows_cpu_time():
    """Ten scans of 1,024 pages, whatever the job waits."""
    steps = [{"repeat": {"times": 21, "steps": [{"compute": "50 ms"}, {"wait": "1 s"}]}}]
    result = cell(jobs(CREDIT | {"warmth": {"scale": 0}, "access_bits": {"enabled": True}}, steps))
    assert result.breakdown["mean"]["page_scan"] == us(10 * 10.24)


def test_a_sandbox_s_clock_is_its_own_though_its_caller_has_run_for_long():
    steps = [{"compute": "90 ms"}, {"parallel": [[{"call": "other"}]]}]
    document = jobs(CREDIT | {"warmth": {"scale": 0}, "access_bits": {"enabled": True}}, steps)
    document["workload"]["services"]["other"] = {"steps": [{"compute": "110 ms"}]}
    assert cell(document).breakdown["mean"]["page_scan"] == us(10.24)


def test_the_whole_system_finds_the_two_regions_once_its_estimates_have_grown():
    """Each set counts for half at 2 s, which fits one cache, and for all at 3 s."""
    early, late = (cell(memlat(REGIONS, seconds=seconds)) for seconds in [(0.3, 1.9), (4.1, 5)])
    assert early.metrics["regions.moves_per_s"] == 0
    assert late.metrics["latency.mean_s"] == approx(441.844e-6, rel=0.005)
    assert late.metrics["regions.local_mb"] == approx(2 * 4 * 2**20 / 1e6)
    assert "oracle" not in warning_codes(late)


QUICK = REGIONS | {"access_bits": {"period": "20 ms"}, "regioning": {"period": "200 ms"}}


def test_sets_that_are_revisited_soon_merge_and_so_cause_no_moves():
    """A visit of 1,024 touches takes 78 us."""
    document = memlat(QUICK, touches=1024, seconds=(1.0, 1.15))
    merged = cell(document).metrics
    assert (merged["regions.moves_per_s"], merged["regions.local_share"]) == (0, 1)
    apart = {"hardware.regioning.merge_within": "10 us", "hardware.regioning.abnormal_moves": "1000000/s"}
    assert cell(document, **apart).metrics["regions.moves_per_s"] > 10_000


def test_a_set_that_causes_too_many_moves_loses_its_cache():
    document = memlat(QUICK, seconds=(1, 2))
    assert cell(document).metrics["regions.local_share"] == 1
    assert cell(document, hardware__regioning__abnormal_moves="100/s").metrics["regions.local_share"] < 0.7


def test_a_phase_pays_a_fault_for_each_change_of_region():
    """10 ms hold ten visits of 1 ms."""
    document = jobs(
        REGIONS | {"warmth": {"scale": 0}}, [{"compute": "1.5 s"}], data_sets={"a": "1 MB", "b": "1 MB"}
    )
    assert cell(document).breakdown["mean"]["regioning"] == us(10 * 2)


def test_a_sandbox_with_under_a_second_of_cpu_time_is_never_regioned(tmp_path):
    rows = [f"{second},f{second % 5},0.1" for second in range(40)]
    found = results(traced(tmp_path, rows, **REGIONS))
    (result,) = found.cells
    assert (result.metrics["regions.regionings"], result.metrics["regions.local_share"]) == (0, 0)
    assert "workload.defaults.data_sets" in {each.setting for each in found.assumptions}


def test_the_preferred_service_keeps_a_cache():
    """The streamer would leave it too little of a shared one."""
    document = memlat(DECLARED | {"cache_assignment": {"policy": "prefer"}}, "1.5 MiB")
    streamer = {
        "threads": 2,
        "data_sets": {"all": "1 GB"},
        "data_pattern": "scan",
        "steps": [{"compute": "1 s"}],
    }
    document["workload"]["background"] = {"one": streamer, "other": streamer}
    assert mean(document) == us(8192 * 0.052)
    assert mean(document, hardware__cache_assignment__preferred="one") > 1.2 * 8192 * 52e-9


def test_decisions_do_not_depend_on_the_future():
    """After 1 s, the job either goes on as before or keeps to one set."""

    def local_memory(later):
        steps = [{"compute": "1 s"}, {"compute": "1 s"} | later]
        result = run_result(jobs(QUICK, steps, data_sets={"a": "3 MiB", "b": "3 MiB"}))
        values = next(each.values for each in result.series if each.description.name == "regions.local_mb")
        return list(values[: 10**9 // result.step_ns]), values[-1]

    (past, end), (other_past, other_end) = local_memory({}), local_memory({"data_set": "a"})
    assert past == other_past
    assert max(past) == approx(end) == approx(2 * other_end)


def test_each_parameter_moves_a_result():
    sampling = {"period": "20 ms", "share": "10%"}
    hardware = REGIONS | {"access_bits": {"period": "2 ms"}, "regioning": sampling}
    document = jobs(
        hardware, [{"compute": "150 ms"}, touching("a", 1000)], 3, data_sets={"a": "3 MiB", "b": "3 MiB"}
    )
    changes = {
        "data_sets.hit": "1 ns",
        "warmth.llc.size": "1 MiB",
        "warmth.llc.miss": "1 ns",
        "micro_scheduling.move": "100 cycles",
        "micro_scheduling.refill": "1 us",
        "micro_scheduling.per_cache_tables": False,
        "micro_scheduling.open_on_idle": True,
        "access_bits.period": "3 ms",
        "access_bits.per_page": "1 ns",
        "access_bits.page": "2 MiB",
        "regioning.period": "30 ms",
        "regioning.share": "50%",
        "regioning.merge_within": "10 ms",
        "regioning.fault": "1 us",
        "regioning.abnormal_moves": "1/s",
        "regioning.declared": True,
        "cache_assignment.policy": "balance",
    }
    keys = {
        "data_touch_rate": "1000/s",
        "data_pattern": "skewed",
        "data_visit": "2 ms",
        "data_caches": {"a": 1},
    }
    assert_moves(
        document,
        {f"hardware.{key}": value for key, value in changes.items()}
        | {f"workload.defaults.{key}": value for key, value in keys.items()},
    )


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"hardware.topology.caches_per_socket": 1}, "short of last-level caches"),
        ({"hardware.scheduler.policy": "queues"}, "needs run queues"),
        ({"hardware.domains.policy": "groups"}, "keeps each call on its cores"),
        ({"hardware.warmth.llc.enabled": False}, "needs a last-level cache"),
        ({"hardware.access_bits.enabled": False}, "needs the sizes of regions"),
        ({"hardware.cache_assignment": {"policy": "prefer", "preferred": "x"}}, "there is no service 'x'"),
        ({"workload.services.memlat.data_caches": {"a": 2}}, "data_caches.a: there is no last-level cache 2"),
        ({"workload.defaults.data_caches": {"c": 0}}, "there is no data set 'c'"),
        ({"workload.services.memlat.steps": [touching("heap", 1)]}, "`data_sets` has 'a', 'b'"),
        ({"workload.defaults.data_sets": {}}, "workload.defaults.data_sets"),
        ({"hardware.paging.policy": "remote", "hardware.pfa.enabled": True}, "would have to pass"),
    ],
)
def test_refusals(overrides, words):
    assert words in refusal(memlat(REGIONS), **overrides)
