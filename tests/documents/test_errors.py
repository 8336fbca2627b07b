import pytest
from documents.texts import TRACE, WORKLOAD
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tailrace.backend.documents.plan import Plan
from tailrace.engines.core.errors import InputError, dotted

STEPS = "workload.services.api.steps"


@pytest.mark.parametrize(
    ("more", "path", "cause"),
    [
        ("sed: 1", "sed", "unknown key; did you mean 'seed'?"),
        ("hardware: {coers: 4}", "hardware.coers", "unknown key; did you mean 'cores'?"),
        ("hardware: {Cores: 4}", "hardware.Cores", "unknown key; did you mean 'cores'?"),
        ("hardware: {bsae: ideal}", "hardware.bsae", "unknown key; did you mean 'base'?"),
        (
            "hardware: {power: {x: 1}}",
            "hardware.power.x",
            "unknown key; choose from node_idle, core_idle, core_active, budget, curve, load_period",
        ),
        (
            "hardware.cores: 4",
            "hardware.cores",
            "unknown key; dotted keys belong in a variant, a sweep or --set",
        ),
        ("hardware: ideal", "hardware", "must be a mapping, such as {base: ideal}"),
        ("hardware: {power: [1]}", "hardware.power", "must be a mapping of keys to values, not a list"),
        ("hardware: {cores: 0}", "hardware.cores", "must be at least 1, not '0'"),
        ("hardware: {cores: 1.5}", "hardware.cores", "must be a whole number, not '1.5'"),
        ("hardware: {cores: }", "hardware.cores", "has no value"),
        ("hardware: {nodes: 1e12}", "hardware.nodes", "must be at most 1,000,000, not '1e12'"),
        ("replications: true", "replications", "true is not a number"),
        ("name: [a]", "name", "must be text, not a list"),
        (
            "slo: {p99: 3}",
            "slo.p99",
            "3 needs a unit, as in 250 ms; or give a multiple of the unloaded latency, as in 5x",
        ),
        ("slo: {p99.9: 3 s}", "slo.p99.9", "unknown key; did you mean 'p999'?"),
        (
            "platform: {keep_alive: {reuse: newest}}",
            "platform.keep_alive.reuse",
            "must be 'most_recent' or 'least_recent', not 'newest'",
        ),
        (
            "platform: {sandbox: {cold_start: {lognormal: {maen: 1 s, cv: 1}}}}",
            "platform.sandbox.cold_start.lognormal.maen",
            "unknown key; did you mean 'mean'?",
        ),
        (
            "platform: {sandbox: {cold_start: {lognormal: {cv: 1}}}}",
            "platform.sandbox.cold_start.lognormal.mean",
            "is required",
        ),
        (
            "platform: {sandbox: {cold_start: {uniform: [1 s]}}}",
            "platform.sandbox.cold_start.uniform",
            "needs 2 or more items, and has 1",
        ),
        ("variants: [a]", "variants", "must be a mapping of keys to values"),
        ("variants: {a: 4}", "variants.a", "must be a mapping of keys to values"),
        (
            "variants: {a: {hardware.coers: 4}}",
            "hardware.coers",
            "unknown key; did you mean 'cores'? (in variant 'a')",
        ),
        (
            "variants: {a: {hardwar.cores: 4}}",
            "variants.a.hardwar.cores",
            "unknown key; did you mean 'hardware.cores'?",
        ),
        (
            "variants: {a: {seed: 4}}",
            "variants.a.seed",
            "all cells share this; only these can differ: hardware, platform, workload, slo, prices",
        ),
        (
            f"variants: {{a: {{}}, b: {{{STEPS}.2.wait: 1 s}}}}",
            STEPS,
            "this list has no item '2'; it holds 2, numbered from 0 (in variant 'b')",
        ),
        (
            f"variants: {{a: {{{STEPS}.0: {{call: apy}}}}}}",
            f"{STEPS}[0].call",
            "there is no service 'apy'; did you mean 'api'? (in variant 'a')",
        ),
        (
            "sweep: {hardware.cores: 4}",
            "sweep.hardware.cores",
            "must be a list of values, as in hardware.cores: [8, 16]",
        ),
        (
            "sweep: {hardware.cores: []}",
            "sweep.hardware.cores",
            "must be a list of values, as in hardware.cores: [8, 16]",
        ),
        (
            "sweep: {workload.load: [1, 0]}",
            "workload.load",
            "must be more than 0, not '0' (at workload.load = 0)",
        ),
        (
            "variants: {a: {hardware.cores: 1}}\nsweep: {hardware.cores: [2]}",
            "hardware.cores",
            "the sweep sets this too, so this value would never be used",
        ),
    ],
)
def test_a_refusal_names_the_cause_the_key_and_the_line(desk, more, path, cause):
    error = desk.refusal(WORKLOAD + more)
    assert (dotted(error.path), error.cause, error.line) == (path, cause, 9)


def test_a_fault_that_every_cell_has_names_no_cell(desk):
    error = desk.refusal(WORKLOAD.replace("wait", "wiat") + "variants: {a: {hardware.cores: 1}, b: {}}")
    assert str(error).endswith(f"line 8: {STEPS}[1].wiat: unknown key; did you mean 'wait'?")


def test_a_swept_value_has_its_own_line(desk):
    assert desk.refusal(WORKLOAD + "sweep:\n  hardware.cores:\n    - 1\n    - many\n").line == 12


def test_json_has_lines(desk):
    error = desk.refusal('{\n\t"workload": {\n\t\t"trase":\n\t\t\t"x"}}')
    assert (error.line, error.cause) == (3, "unknown key; did you mean 'trace'?")


@pytest.mark.parametrize(("wrong", "path"), [("wait: 2", "wait"), ("call: ghost", "call")])
def test_a_fault_in_a_base_is_placed_in_that_file(desk, wrong, path):
    base = desk.write("shared/base.yaml", WORKLOAD.replace("wait: 2 ms", wrong))
    error = desk.refusal("base: shared/base.yaml\nworkload: {load: 2}")
    assert (error.file, error.line, dotted(error.path)) == (str(base), 8, f"{STEPS}[1].{path}")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("hardware.coers=4", "--set: hardware.coers: unknown key; did you mean 'cores'?"),
        ("sed=4", "--set: sed: unknown key; did you mean 'seed'?"),
        ("hardwar.cores=4", "--set: hardwar: unknown key; did you mean 'hardware'?"),
        ("hardware.cores", "--set: write KEY=VALUE, not 'hardware.cores'"),
        ("hardware.cores=[", "--set: hardware.cores: not valid YAML"),
        ("workload.load=2", "--set: workload.load: the sweep sets this too"),
        ("hardware.nodes=2", "--set: hardware.nodes: every variant sets this too"),
        ("workload" + ".a" * 2000 + "=1", "--set: workload.a.a: nested deeper"),
    ],
)
def test_a_fault_in_an_override(desk, override, message):
    text = WORKLOAD + "sweep: {workload.load: [1]}\nvariants: {a: {hardware.nodes: 1}}"
    assert str(desk.refusal(text, override)).startswith(message)


@pytest.mark.parametrize(
    ("more", "key", "words"),
    [
        (
            {"sweep": {key: [*range(1, 1001)] for key in ("hardware.cores", "hardware.nodes")}},
            "sweep",
            "10,000",
        ),
        (
            {"sweep": {"hardware.cores": [*range(1, 1001)]}, "replications": 101},
            "replications",
            "101,000 runs",
        ),
        (
            {"sweep": {"hardware.cores": [*range(1, 1001)]}, "workload": {"x": "x" * 10**5}},
            "sweep",
            "bytes in all",
        ),
    ],
)
def test_limits(desk, more, key, words):
    error = desk.refusal({"workload": {}, **more})
    assert error.path == (key,)
    assert words in error.cause


def test_the_deepest_document_is_planned_and_stored(desk):
    steps = [{"compute": "1 ms"}]
    for _ in range(31):  # 5 levels above, and 3 for each of these, make 98
        steps = [{"parallel": [steps]}]
    plan = desk.plan({"workload": {"arrivals": {"rate": "1/s"}, "services": {"api": {"steps": steps}}}})
    assert Plan.model_validate_json(plan.model_dump_json()) == plan


def test_no_trace_is_imported_for_a_document_with_a_bad_setting(desk):
    desk.write("trace.csv", TRACE)
    desk.refusal("workload: {trace: trace.csv}\nsweep: {hardware.cores: [1, 0]}")
    assert desk.traces.imported == []


def test_a_fault_in_a_trace_is_placed_in_the_trace(desk):
    desk.write("trace.csv", TRACE + "3,api,fast\n")
    error = desk.refusal("workload: {trace: trace.csv}")
    assert (error.file.endswith("trace.csv"), error.line) == (True, 5)


KEYS = st.sampled_from(
    f"""
    base name seed slo slo.p99 variants variants.a variants.a.hardware sweep sweep.hardware sweep.slo
    hardware hardware.base hardware.power hardware.cores.x workload workload.base workload.trace
    workload.load workload.mix workload.mix.api workload.services workload.services.api . hardware.
    workload.services.a.b workload.arrivals platform.sandbox.cold_start
    {STEPS} {STEPS}.0 {STEPS}.0.compute {STEPS}.x {STEPS}[1].call
    """.split()
)
ODD = st.sampled_from(
    ["", "null", "0", "-1", "1e400", "9" * 40, "true", "inf", "''", "x" * 300, "ideal", "~x", "."]
)
NESTED = st.builds(
    str.format, st.sampled_from(["{}", "[{}]", "{{a: {}}}", "{{base: {}}}", "[[], {{}}]"]), ODD
)


@settings(derandomize=True, deadline=None, max_examples=600, suppress_health_check=list(HealthCheck))
@given(KEYS, NESTED, st.sampled_from(["set", "variant", "sweep"]), st.booleans())
def test_any_change_gives_a_plan_or_a_placed_refusal(desk, key, value, how, server):
    more = {"variant": f"variants:\n  a:\n    {key}: {value}", "sweep": f"sweep:\n  {key}:\n    - {value}"}
    overrides = [] if how in more else [f"{key}={value}"]
    try:
        plan = desk.plan(WORKLOAD + more.get(how, ""), *overrides, server=server or value == ".")
    except InputError as error:
        message, placed = str(error), error.line or error.file
    else:
        message, placed = "", Plan.model_validate_json(plan.model_dump_json()) == plan
    assert placed
    assert len(message) < 1000
    assert "Input should" not in message
