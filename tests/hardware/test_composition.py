"""docs/composition.md, whose script simulates every pair that it marks as composing."""

import runpy
from dataclasses import replace
from types import SimpleNamespace

import pytest
from simulation.support import ROOT, refusal, run_result

script = SimpleNamespace(**runpy.run_path(str(ROOT / "scripts" / "composition.py")))
GROUND = (ROOT / "scripts" / "composition.yaml").read_text()


def test_every_yes_runs_and_the_page_is_current():
    assert script.page() == script.PAGE.read_text(), "docs/composition.md is out of date; run `make format`"


def test_a_second_owner_is_named_as_the_obstacle():
    found = script.conflict(script.read_system("escra"), script.read_system("hardharvest"))
    assert found.reason == "Both decide a sandbox's share of the CPU"
    assert [each.name for each in found.obstacles] == ["cpu_on_demand"]


def test_a_switch_that_would_give_way_is_a_no():
    mosaic, wabashos = script.read_system("mosaic"), script.read_system("wabashos")
    (plain,) = (each for each in script.catalogue.declared() if each.name == "fifo_scheduler")
    found = script.conflict(replace(mosaic, switches=(plain,)), wabashos)
    assert found.reason == "`platform.cells`: takes the place of hardware.scheduler"


def test_lost_requests_broken_ledgers_and_idle_systems_are_faults():
    def faults(result, **marks):
        return list(script.faults_of(result, marks))

    sound = run_result(GROUND)
    halved = replace(sound.latencies, cause_ns=sound.latencies.cause_ns / 2)
    assert faults(sound, busy={"cause compute"}) == []
    assert faults(sound, idle={"tiles.hit_share"}) == ["idle left no mark in ['tiles.hit_share']"]
    assert faults(run_result(GROUND, workload__requests=99)) == ["99 of 100 requests completed"]
    assert faults(replace(sound, latencies=halved)) == ["the causes do not add up to the latency"]
    assert faults(replace(sound, energy=sound.energy * 2)) == ["the components do not add up to the energy"]


@pytest.mark.parametrize(("base", "heir"), [("wabashos-gang", "cells"), ("ecofaas", "frequency_pools")])
def test_a_need_of_a_replaced_scheduler_names_what_replaced_it(base, heir):
    hardware = {"base": "regions", "frequency": {"enabled": True}}
    message = refusal({"hardware": hardware, "platform": {"base": base}, "workload": {"base": "storefront"}})
    assert (
        f"needs run queues, but platform.{heir} takes the place of hardware.scheduler; switch off" in message
    )
