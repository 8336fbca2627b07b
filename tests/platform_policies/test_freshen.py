"""Connections, triggers, the sandbox's cache and freshen's hook, by hand: 50 ms away at 10 Gbit/s."""

import pytest
from pytest import approx  # noqa: PT013
from simulation.documents import replayed
from simulation.support import assert_ledgers_add_up, assert_moves, cell, refusal, warning_codes

MODEL = {"read": {"size": "1 MB", "key": "model"}}
RESULT = {"write": "1 MB", "server": "results"}
FUNCTION = [MODEL, {"compute": "100 ms"}, RESULT]


def called(steps, every=100, client=None, requests=2, **platform):
    """A client calls `f`. The first request does not count: it shows the hook what `f` uses."""
    return {
        "hardware": {"base": "freshen-testbed"},
        "platform": {"store": {"latency": "50 ms"}, "connections": {"enabled": True}} | platform,
        "workload": {
            "arrivals": {"process": "constant", "rate": f"{1 / every}/s"},
            "requests": requests,
            "warmup": f"{every / 2} s",
            "defaults": {"payload": 0},
            "services": {"client": {"steps": client or [{"call": "f"}]}, "f": {"steps": steps}},
        },
    }


def freshened(steps, notice="1282 ms", client=None, requests=2, **hook):
    return called(
        steps,
        client=client,
        requests=requests,
        triggers={"enabled": True, "direct": notice},
        sandbox_cache={"enabled": True},
        freshen={"enabled": True, "at": "trigger", "work": 0} | hook,
    )


def ms(document, **overrides):
    """From the function's start to its end."""
    result = cell(document, **overrides)
    assert_ledgers_add_up(result)
    seconds = result.metrics["latency.mean_s"] - result.breakdown["mean"].get("trigger", 0)
    return approx(1000 * seconds, abs=0.001)


@pytest.mark.parametrize(
    ("every", "connections", "expected"),
    [
        (100, {}, 400.064),
        (100, {"tls_round_trips": 2}, 500.064),
        (5, {}, 350.064),
        (5, {"scope": "call"}, 400.064),
        (0.5, {}, 100 + 65_600 * 8e-7),  # the window has stayed at 934,400 B
        (5, {"max_window": "29200 B"}, 34 * 50 + 50 + 21_800 * 8e-7),
        (5, {"work": "3 ms"}, 353.064),
    ],
)
def test_a_megabyte_takes_a_round_trip_for_each_window(every, connections, expected):
    assert ms(called([MODEL], every, connections={"enabled": True} | connections)) == expected


@pytest.mark.parametrize(("scope", "expected"), [("call", 900.128), ("sandbox", 800.128)])
def test_two_servers_have_a_connection_each(scope, expected):
    assert ms(called(FUNCTION, 5, connections={"enabled": True, "scope": scope})) == expected


def test_a_warmed_connection_sends_a_megabyte_in_one_round():
    assert ms(freshened([RESULT])) == 50.8


@pytest.mark.parametrize(
    ("notice", "hook", "expected", "late"),
    [
        ("1282 ms", {}, 150.8, 0),
        ("60 ms", {}, 490.864, 1),
        ("60 ms", {"at": "arrival"}, 550.864, 0),
        ("60 ms", {"at": "arrival", "blocking": True}, 650.864, 0),
        ("1282 ms", {"warm": False}, 500.064, 0),
        ("1282 ms", {"prefetch": False}, 201.6, 0),
    ],
)
def test_only_the_part_that_fits_the_notice_disappears(notice, hook, expected, late):
    document = freshened(FUNCTION, notice, **hook)
    assert ms(document) == expected
    metrics = cell(document).metrics
    assert metrics["freshen.hooks_late"] == late
    assert metrics.get("freshen.prefetched_mb", 0) + 1 - metrics["sandbox_cache.hit_share"] == 1


def test_a_chain_gives_the_callers_run_time_as_notice():
    document = freshened(FUNCTION, "60 ms", [{"compute": "700 ms"}, {"call": "f"}], at="chain")
    assert ms(document) == 700 + 150.8
    assert cell(document).services["f"]["freshen.notice_s"] == approx(0.76)


def test_one_call_in_eleven_fetches_when_a_copy_lives_for_ten():
    document = called(
        [MODEL], store={"latency": "1 ns"}, sandbox_cache={"enabled": True, "time_to_live": "1 s"}
    )
    document["workload"] |= {"arrivals": {"rate": "10/s"}, "requests": 50_000}
    result = cell(document, hardware__network__enabled=False)
    assert 1 - result.metrics["sandbox_cache.hit_share"] == approx(1 / 11, rel=0.02)


@pytest.mark.parametrize(("confidence", "wasted"), [("0%", 0.7), ("50%", 0)])
def test_a_wrong_prediction_wastes_its_fetch_unless_confidence_gates_it(confidence, wasted):
    client = [{"branch": [{"probability": "30%", "steps": [{"call": "f"}]}]}]
    document = freshened([MODEL], client=client, requests=5000, at="chain", confidence=confidence)
    metrics = cell(document).metrics
    assert metrics["freshen.wasted_mb"] / 5000 == approx(wasted, abs=0.02)
    assert metrics["freshen.hooks_wasted"] / 5000 == approx(wasted, abs=0.02)


def test_a_key_that_depends_on_the_arguments_is_never_prefetched():
    steps = [{"read": {"size": "1 MB", "key": {"name": "user", "owner": "input"}}}]
    wide = {"platform.connections.initial_window": "4 MB", "platform.connections.idle_close": "1 h"}
    assert cell(freshened(steps), **wide).metrics["freshen.prefetched_mb"] == 0
    assert ms(freshened(steps), **wide) == 50.8
    assert ms(freshened(steps, enabled=False), **wide) == 50.8


def test_a_hook_with_no_notice_delays_a_small_write():
    steps = [{"wait": "1 ms"}, {"write": "1 kB"}]
    assert ms(freshened(steps, enabled=False)) == 101.001
    assert ms(freshened(steps, at="arrival")) == 150.001


def test_there_is_no_hook_without_a_sandbox():
    result = cell(freshened(FUNCTION), platform__keep_alive={"policy": "fixed", "timeout": "5 s"})
    assert result.metrics["freshen.hooks"] == 0


def test_a_hook_ends_with_its_sandbox():
    # The sandbox went idle at 2.182 s, and stops 100 ms into the hook's fetch.
    document = freshened(FUNCTION)
    result = cell(document, platform__keep_alive={"policy": "fixed", "timeout": "97.918 s"})
    assert (result.metrics["freshen.hooks"], result.metrics["freshen.hooks_wasted"]) == (1, 1)
    assert result.metrics["requests.completed"] == 1


@pytest.mark.parametrize(
    ("cache", "stale", "expected"),
    [({"time_to_live": "1 h"}, 1, 0), ({}, 0, 400.064), ({"revalidate": True}, 0, 450.064)],
)
def test_a_copy_that_was_overwritten_is_stale_or_fetched_again(cache, stale, expected):
    client = [{"write": {"size": "1 B", "key": "model"}}, {"call": "f"}]
    document = called([MODEL], client=client, sandbox_cache={"enabled": True} | cache)
    assert cell(document).metrics["store.stale_reads"] == stale
    assert ms(document) == 100 + expected


def test_revalidating_an_unchanged_copy_takes_one_round_trip():
    assert ms(called([MODEL], sandbox_cache={"enabled": True, "revalidate": True})) == 50


def test_a_step_names_its_trigger():
    client = [{"call": "f"}, {"call": "f", "trigger": "sns"}]
    result = cell(called([{"compute": 0}], client=client, triggers={"enabled": True}))
    assert result.breakdown["mean"]["trigger"] == approx(0.060 + 0.253)


@pytest.mark.parametrize("section", ["connections", "sandbox_cache"])
def test_an_action_with_nothing_to_act_on_is_refused(section):
    assert f"platform.{section}.enabled" in refusal(
        freshened(FUNCTION), **{f"platform.{section}.enabled": False}
    )


def test_a_workflow_in_one_sandbox_is_warned_that_its_hooks_are_wasted():
    apart = freshened(FUNCTION, at="trigger")
    shared = cell(apart, platform__workflow_sandbox__enabled=True)
    assert shared.metrics["freshen.hooks_wasted"] == shared.metrics["freshen.hooks"] > 0
    assert "overridden" in warning_codes(shared) - warning_codes(cell(apart))


def test_the_preset_runs_on_a_plain_trace(tmp_path):
    document = replayed(tmp_path, (0, "f", 1), (100, "f", 1))
    result = cell(document, platform={"base": "freshen"}, workload__warmup="50 s")
    assert "no_accesses" not in warning_codes(result)
    assert result.metrics["connections.opened"] == 1


def test_each_parameter_moves_a_result():
    client = [{"branch": [{"probability": "70%", "steps": [{"call": "g"}]}]}]
    document = freshened(FUNCTION, "60 ms", client, 60, at="chain", lookahead=2)
    document["workload"]["arrivals"] = {"rate": "0.05/s"}
    document["workload"]["services"]["g"] = {"steps": [{"call": "f"}]}
    changes = {
        "freshen": {"lookahead": 1, "confidence": "90%", "work": "1 ms", "blocking": True},
        "connections": {"initial_window": "1 kB", "idle_reset": "1 h", "idle_close": "1 s"},
        "sandbox_cache": {"time_to_live": "1 s", "revalidate": True},
        "triggers": {"kind": "s3", "direct": "1 s"},
    }
    assert_moves(document, {f"platform.{at}.{key}": to for at in changes for key, to in changes[at].items()})
