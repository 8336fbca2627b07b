"""Kernel noise, and the lock of a shared kernel."""

from math import factorial

import pytest
from hardware.documents import batch, poisson, us
from pytest import approx  # noqa: PT013
from simulation.support import assert_ledgers_add_up, assert_moves, cell, refusal, warning_codes

SILENT = {"rate": "0/s"}
LOCK = {"shared_kernel": {"enabled": True}}


def ticks(phase="aligned", **more):
    """5 us in every 1 ms, and nothing else."""
    return {"enabled": True, "phase": phase, "linux_timer": {"length": "5 us"}, "residue": SILENT} | more


def meeting(every, rounds, count=2):
    return [{"threads": {"count": count, "rounds": rounds, "steps": [{"compute": every}]}}]


def test_the_linux_timer_wastes_half_a_percent():
    result = cell(batch([{"wait": "5 us"}, {"compute": "995 ms"}], noise=ticks(), cores=1))
    assert result.metrics["latency.mean_s"] == us(5 + 999_995)
    assert result.breakdown["mean"]["noise"] == us(999 * 5)
    assert result.metrics["utilization.noise"] == approx(0.004995)
    assert result.metrics["noise.detour_mean_s"] == us(5)
    assert result.metrics["noise.detour_p999_s"] == approx(5e-6, rel=0.004)


def test_work_that_arrives_during_a_detour_waits_for_its_rest():
    steps = [{"wait": "7002 us"}, {"compute": "1 us"}, {"wait": "500 us"}, {"compute": "1 us"}]
    assert cell(batch(steps, noise=ticks())).breakdown["mean"]["noise"] == us(3)


def test_a_long_detour_that_began_on_an_idle_core_ends_after_the_ticks_behind_it():
    """It begins at 1 s. With 101 ticks it ends at 1.100505 s."""
    daemon = {"rate": "1/s", "length": "100 ms", "timing": "periodic"}
    document = batch([{"wait": "1.05 s"}, {"compute": "1 us"}], noise=ticks(sources={"daemon": daemon}))
    assert cell(document).breakdown["mean"]["noise"] == us(50_505)


@pytest.mark.parametrize(
    ("phase", "share"), [("random", 1 - 0.995**14), ("aligned", 0.005), ("staggered", 0.07)]
)
def test_how_often_one_of_14_cores_is_in_a_tick(phase, share):
    document = poisson(meeting("1 ns", 1, 14), 2000, 12_000, nodes=40, cores=14, noise=ticks(phase))
    missed = cell(document | {"slo": {"p99": "1 ns"}}).metrics["slo.miss_share"]
    assert missed == approx(share, abs=3 * (share / 10_000) ** 0.5)


@pytest.mark.parametrize(("phase", "lost"), [("staggered", 0.01), ("aligned", 0.005)])
def test_barriers_add_up_the_noise_of_their_threads(phase, lost):
    result = cell(batch(meeting("100 us", 10_000), cores=2, noise=ticks(phase)))
    assert 1 - result.metrics["threads.efficiency"] == approx(lost, rel=0.01)
    assert result.breakdown["mean"]["noise"] / result.metrics["latency.mean_s"] == approx(lost, rel=0.01)


def test_rare_barriers_do_not():
    result = cell(batch(meeting("100 ms", 10, 14), cores=14, noise=ticks("random")))
    assert 1 - result.metrics["threads.efficiency"] == approx(0.005, rel=0.02)


def test_poisson_detours_queue_behind_each_other():
    """Work of no length waits out a busy period of an M/D/1 queue: load × length / (2 (1 - load)²)."""
    noise = ticks(linux_timer=SILENT, sources={"irq": {"rate": "2000/s", "length": "50 us"}})
    result = cell(poisson([{"compute": "1 ns"}], 100, 60_000, noise=noise))
    assert result.breakdown["mean"]["noise"] == approx(0.1 * 50e-6 / (2 * 0.9**2), rel=0.06)
    long = cell(batch([{"compute": "9 s"}], noise=noise)).metrics
    assert long["latency.mean_s"] == approx(10, rel=0.003)
    assert long["noise.detours_per_s"] == approx(2000, rel=0.03)


def test_pre_emption_changes_no_detour():
    def makespan(**scheduler):
        document = batch([{"compute": "100 ms"}], 3, cores=1, noise={"enabled": True}, scheduler=scheduler)
        return cell(document).metrics["batch.makespan_s"]

    assert makespan(policy="fifo") == approx(0.3 / 0.995, rel=2e-4)
    assert makespan(policy="fifo") == makespan(policy="queues", time_slice="37 us")
    assert makespan(policy="fifo") == makespan(policy="round_robin", time_slice="3 us")


def test_a_tick_takes_the_same_time_at_any_clock():
    governor = {"policy": "fixed", "frequency": "1.5 GHz"}
    slow = cell(
        batch([{"compute": "49.75 ms"}], noise=ticks(), frequency={"enabled": True}, governor=governor)
    )
    assert slow.metrics["latency.mean_s"] == us(100_000)


def test_a_change_of_clock_neither_loses_nor_repeats_a_tick():
    hardware = {"noise": ticks(), "frequency": {"enabled": True}, "governor": {"policy": "ondemand"}}
    result = cell(batch([{"wait": "100.5 ms"}, {"compute": "80 ms"}], cores=1, **hardware))
    assert result.breakdown["mean"]["compute"] > 0.081  # it began slowly
    assert result.breakdown["mean"]["noise"] == us(5 * (int(result.metrics["latency.mean_s"] * 1000) - 100))


def test_each_service_has_the_timer_of_its_own_kernel():
    quiet = {"quiet": {"guest_kernel": "unikernel", "steps": [{"compute": "20 ms"}]}}
    steps = [{"compute": "9.9 ms"}, {"call": "quiet"}, {"compute": "0.9 ms"}, {"compute": "2 ms"}]
    noise = ticks(unikernel_timer={"length": "1 us"})
    result = cell(batch(steps, services=quiet, cores=1, noise=noise))
    assert result.breakdown["mean"]["noise"] == us(10 * 5 + 2 * 1 + 3 * 5)


@pytest.mark.parametrize(
    ("base", "cells", "rate"),
    [
        ("ideal", "none", 100),
        ("plain-vms", "none", 234),
        ("plain-vms", "gang", 234),
        ("plain-vms", "batch", 100),
    ],
)
def test_a_hypervisor_adds_noise_unless_cores_are_dedicated(base, cells, rate):
    document = batch([{"compute": "30 s"}], noise=ticks()) | {
        "platform": {"base": base, "cells": {"policy": cells}}
    }
    result = cell(document, workload__defaults__guest_kernel="unikernel")
    assert result.metrics["noise.detours_per_s"] == approx(rate, rel=0.03)


def beside_a_build(platform, threads=10, rate="4260/s"):
    document = batch([{"compute": "4 s"}], noise=ticks("staggered"), cores=threads + 1, **LOCK)
    document["workload"]["services"]["job"]["kernel_lock_rate"] = "0/s"
    build = {"threads": threads, "kernel_lock_rate": rate, "steps": [{"compute": "1 s"}]}
    return cell(document, platform=platform, workload__background={"build": build})


def test_a_tick_waits_as_in_a_queue_with_a_finite_source():
    result = beside_a_build({}, 4, "20000/s")
    load = 20_000 * 2.35e-6 * 0.995
    weights = [load**queued / factorial(4 - queued) for queued in range(5)]
    in_line = sum(queued * weight for queued, weight in enumerate(weights)) / sum(weights)
    assert result.metrics["noise.detours_per_s"] == approx(1000, rel=0.001)  # longer, not more frequent
    assert result.metrics["kernel_lock.contended_share"] == approx(1 - weights[0] / sum(weights), rel=0.1)
    assert result.metrics["noise.detour_mean_s"] - 5e-6 == approx(in_line * 2.35e-6, rel=0.12)
    assert result.breakdown["mean"]["kernel_lock"] == approx(4020 * in_line * 2.35e-6, rel=0.12)
    assert_ledgers_add_up(result)


def test_neighbours_cannot_reach_the_kernel_of_a_cell():
    assert beside_a_build({"base": "plain-vms"}, 2).breakdown["mean"].get("kernel_lock", 0) == 0


def test_a_cell_does_not_shield_its_threads_from_each_other():
    def waited(base):
        document = batch(meeting("300 ms", 1, 4), noise=ticks(), **LOCK) | {"platform": {"base": base}}
        return cell(document, workload__defaults__virtual_cpus=4).breakdown["mean"]["kernel_lock"]

    assert waited("plain-vms") == approx(waited("ideal"), rel=0.4)
    assert waited("ideal") > 0


def test_each_parameter_moves_a_result():
    document = batch(meeting("300 ms", 2), noise={"enabled": True}, **LOCK) | {
        "platform": {"base": "plain-vms"}
    }
    changes = {
        f"hardware.noise.{source}.{key}": value
        for source in ("linux_timer", "residue", "hypervisor")
        for key, value in {"rate": "50/s", "length": "9 us"}.items()
    }
    assert_moves(
        document,
        changes
        | {
            "hardware.noise.linux_timer.timing": "poisson",
            "hardware.noise.phase": "aligned",
            "hardware.noise.sources": {"daemon": {"rate": "10/s", "length": "1 ms"}},
            "hardware.shared_kernel.hold": "1 us",
            "workload.defaults.kernel_lock_rate": "100/s",
            "workload.defaults.guest_kernel": "unikernel",
        },
    )


def test_what_cannot_work_is_refused():
    steps = [{"compute": "1 ms"}]
    daemon = {"daemon": {"rate": "100/s", "length": "10 ms"}}
    assert "hardware.noise.sources.daemon: detours would take 100% of each core" in refusal(
        batch(steps, noise=ticks(sources=daemon))
    )
    assert "needs noise, which comes with hardware.noise.enabled" in refusal(batch(steps, **LOCK))
    assert "to 1000000/s" in refusal(batch(steps, noise=ticks(residue={"rate": "1e8/s"})))
    assert "would hold the lock 426% of its time" in refusal(
        batch(steps, noise=ticks(), **LOCK), hardware__shared_kernel__hold="1 ms"
    )


def test_the_noise_of_a_hypervisor_that_is_not_there_is_flagged():
    assert "unused_setting" in warning_codes(
        cell(batch([{"compute": "1 ms"}], noise=ticks(hypervisor=SILENT)))
    )
