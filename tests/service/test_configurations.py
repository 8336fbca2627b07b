"""Saved configurations, on both databases; then through the server and the command line."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from service.support import TRACE, Tailrace, steady

from tailrace.backend.configurations import service
from tailrace.backend.configurations.schemas import NewConfigurationVersion
from tailrace.backend.documents import presets
from tailrace.backend.errors import ConflictError, NotFoundError
from tailrace.backend.experiments import service as experiments
from tailrace.backend.experiments.views import get_detail
from tailrace.backend.store.store import open_store
from tailrace.engines.core.errors import InputError

SERVICES = "arrivals: {rate: 10/s}\nservices:\n  a: {steps: [compute: 1 ms]}\n  b: {steps: [wait: 1 s]}"


@pytest.fixture
def local(tmp_path):
    """For what no database has a part in."""
    with open_store(tmp_path / "home", f"sqlite:///{tmp_path}/store.db") as store:
        yield store


def save(store, name, text, parent=None, section="hardware"):
    return service.save(store, section, name, NewConfigurationVersion(text=text, parent=parent))


def plan(store, **keys):
    return experiments.make_plan(store, json.dumps(steady() | keys), None)


def machine(store, base):
    found = plan(store, hardware={"base": base}).cells[0].engine_input["machine"]
    return found["nodes"], found["cores"]


def changes(store, reference, against, section="hardware"):
    found = service.diff(store, section, reference, against).changes
    return {each.key: (each.before, each.after) for each in found}


def test_a_name_means_the_latest_version_and_an_experiment_keeps_its_own(store):
    save(store, "rack", "# Our rack. Bought in May.\nnodes: 2\ncores: 4")
    id = experiments.submit(store, json.dumps(steady() | {"hardware": {"base": "rack"}}))
    save(store, "rack", "# Our rack, enlarged.\nnodes: 3\ncores: 4", parent=1)

    assert [machine(store, base) for base in ("rack", "rack@1", "rack@2")] == [(3, 4), (2, 4), (3, 4)]
    experiment = get_detail(store, id)
    assert experiment.document["hardware"]["nodes"] == 2
    assert list(map(str, experiment.configurations)) == ["hardware rack@1"]
    history = service.list_versions(store, "hardware", "rack").items
    assert [(each.version, each.experiments) for each in history] == [(2, 0), (1, 1)]
    assert service.get_configuration(store, "hardware", "rack@1").description == "Our rack."
    assert changes(store, "rack", "rack@1") == {"nodes": (2, 3)}


def test_of_saves_from_one_version_just_one_is_taken(store):
    def attempt(cores):
        try:
            return save(store, "rack", f"cores: {cores}", parent=1).text
        except ConflictError:
            return None

    save(store, "rack", "cores: 1")
    with ThreadPoolExecutor(4) as pool:
        (taken,) = filter(None, pool.map(attempt, range(2, 6)))
    latest = service.get_configuration(store, "hardware", "rack")
    assert (latest.version, latest.text) == (2, taken)
    assert save(store, "rack", taken, parent=1).version == 2  # its answer was lost, and it came again
    with pytest.raises(ConflictError, match="already"):
        save(store, "rack", "cores: 9")


def test_an_archived_configuration_leaves_the_list_and_still_serves(store):
    def listed(**filter):
        return [each.name for each in service.list_configurations(store, "hardware", **filter).items]

    save(store, "rack", "cores: 4")
    service.set_archived(store, "hardware", "rack", archived=True)
    assert (listed(archived=False), listed(archived=True)) == (presets.preset_names("hardware"), ["rack"])
    assert machine(store, "rack") == (1, 4)
    with pytest.raises(ConflictError, match="archived"):
        save(store, "rack", "cores: 5", parent=1)
    service.set_archived(store, "hardware", "rack", archived=False)
    assert listed(archived=False)[0] == "rack"
    with pytest.raises(NotFoundError):
        service.get_configuration(store, "hardware", "ra\0ck")


def test_a_configuration_means_what_its_keys_would_in_the_document(local):
    marked = "cores: 2\npower:\n  node_idle: 9 W  # assumed: a guess"
    save(local, "rack", marked)
    named = plan(local, hardware={"base": "rack"}).cells[0]
    assert named.runs == plan(local, hardware={"cores": 2, "power": {"node_idle": "9 W"}}).cells[0].runs
    assert "a guess" in [each.reason for each in named.assumptions]


def test_a_version_keeps_the_base_that_it_was_saved_on(local):
    save(local, "server", "cores: 4")
    save(local, "rack", "base: server\nnodes: 2")
    save(local, "server", "cores: 8", parent=1)
    assert machine(local, "rack") == (2, 4)
    used = plan(local, hardware={"base": "rack"}).configurations
    assert list(map(str, used)) == ["hardware rack@1", "hardware server@1 (not the latest, @2)"]

    assert save(local, "rack", "base: server\nnodes: 2", parent=1).base == "server@2"
    assert (machine(local, "rack"), machine(local, "rack@1")) == ((2, 8), (2, 4))
    assert changes(local, "rack@2", "rack@1") == {"cores": (4, 8)}


def test_cycles_are_refused_but_an_earlier_version_is_a_base(local):
    save(local, "a", "cores: 4")
    save(local, "b", "base: a")
    for base in ("a", "b", "b@1"):
        with pytest.raises(InputError, match=r"line 2: hardware.base: 'a' would include itself"):
            save(local, "a", f"nodes: 2\nbase: {base}", parent=1)
    save(local, "a", "nodes: 2\nbase: a@1", parent=1)
    assert machine(local, "a") == (2, 4)


@pytest.mark.parametrize(
    "keys",
    [
        {"hardware": {}, "sweep": {"hardware.base": ["rack", "ideal"]}},
        {"hardware": {"base": "rack"}, "sweep": {"hardware": [{"nodes": 2}, {"base": "ideal"}]}},
        {"hardware": {}, "variants": {"a": {}, "b": {"hardware.base": "rack"}}},
    ],
)
def test_the_resolved_document_gives_the_same_runs_after_a_new_version(local, keys):
    save(local, "rack", "cores: 4")
    before = plan(local, **keys)
    save(local, "rack", "cores: 8", parent=1)
    again = experiments.make_plan(local, json.dumps(before.document), None)
    assert [cell.runs for cell in again.cells] == [cell.runs for cell in before.cells]
    assert [cell.runs for cell in plan(local, **keys).cells] != [cell.runs for cell in before.cells]


def test_a_preset_and_a_configuration_never_take_each_others_name(local, monkeypatch):
    with pytest.raises(ConflictError, match="is a preset"):
        save(local, "scaleout", "cores: 4")
    save(local, "mine", "base: scaleout")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(service, "preset_names", lambda section: [])
        save(local, "scaleout", "cores: 4")
    cores = [machine(local, base)[1] for base in ("scaleout", "mine", "umanycore")]
    assert cores == [4, 1024, 1024]


@pytest.mark.parametrize("name", ["Rack", "a.yaml", "a@1", "7", "null", "a b", "a\n", "x" * 65])
def test_a_name_that_a_document_could_not_say_plainly(local, name):
    with pytest.raises(InputError, match="small letters"):
        save(local, name, "cores: 4")


@pytest.mark.parametrize(
    ("section", "text", "line", "words"),
    [
        ("hardware", "nodes: 2\ncoers: 4", 2, "did you mean 'cores'"),
        ("hardware", "nodes: 2\npfa: {enabled: true}", 2, "needs remote memory"),
        ("hardware", "# nothing", None, "empty"),
        ("hardware", "hardware: {cores: 4}", 1, "no `hardware:` above"),
        ("hardware", "base: ideal@2", 1, "has no versions"),
        ("hardware", "base: rack@0", 1, "no version 0; its latest is 1"),
        ("hardware", "base: rakc", 1, "did you mean 'rack'"),
        ("hardware", "- 1", 1, "must be a mapping"),
        ("hardware", "cores: 4\n# \ud800", 2, "not text"),
        ("platform", "base: rack", 1, "is a hardware configuration"),
        ("platform", "\nkeep_alive: {policy: histogram, head: 99%, tail: 50%}", 2, "must not be above"),
        ("workload", SERVICES + "\n  c: {steps: [call: d]}", 5, "'d'"),
        ("workload", "load: 2\ntrace: tuesday", 2, "no stored trace"),
    ],
)
def test_a_fault_is_refused_at_its_line(local, section, text, line, words):
    save(local, "rack", "cores: 4")
    with pytest.raises(InputError) as refusal:
        save(local, "bad", text, section=section)
    assert (refusal.value.line, refusal.value.file) == (line, None)
    assert words in refusal.value.cause
    with pytest.raises(NotFoundError):
        service.get_configuration(local, section, "bad")


def test_a_platform_for_a_larger_machine_is_saved_with_a_warning(local):
    text = "failures: {enabled: true, outages: [{node: 7, at: 1 s, lasts: 1 s}]}"
    save(local, "outage", text, section="platform")
    (warning,) = service.get_configuration(local, "platform", "outage").check.warnings
    assert "there is no node 7" in warning.message


def test_a_diff_is_of_meanings_and_not_of_texts(local):
    save(local, "shop", SERVICES, section="workload")
    save(local, "shop", "# Reworded\nload: 1\n" + SERVICES.replace("1 s", "1000 ms"), 1, "workload")
    arrivals, services, a, b = SERVICES.splitlines()
    save(local, "shop", "\n".join([arrivals, services, b, a]), 2, "workload")
    assert changes(local, "shop@2", "shop@1", "workload") == {}
    assert changes(local, "shop@3", "shop@2", "workload") == {"mix": ("a", "b")}
    save(local, "rack", "cores: 8")
    assert changes(local, "rack", "server-40") == {"cores": (40, 8)}


def test_every_preset_reads_as_a_configuration(local):
    needs = {}
    for each in service.list_configurations(local, None, archived=False).items:
        found = service.get_configuration(local, each.section, each.name)
        assert (found.error, bool(found.description)) == (None, True), each.name
        for warning in found.check.warnings:
            assert warning.code.startswith("needs_other_"), each.name
            needs[each.section, each.name] = warning.code
    assert needs["platform", "ecofaas"] == "needs_other_hardware"
    assert needs["workload", "hashmap"] == "needs_other_platform"
    assert not needs.keys() & {("platform", "knative"), ("hardware", "server-40"), ("workload", "storefront")}


def test_what_the_server_saves_the_command_line_runs(tmp_path):
    tailrace = Tailrace(tmp_path)
    with tailrace.serve("--jobs", "1") as api:
        api.upload(("t.csv", TRACE), name="tuesday").raise_for_status()
        versions = "/configurations/workload/day/versions"
        assert api.post(versions, json={"text": "trace: tuesday", "note": "First"}).status_code == 201
        assert (
            api.post(versions, json={"text": "trace: tuesday\nrequests: 1", "parent": 1}).status_code == 201
        )
        assert api.post(versions, json={"text": "trace: tuesday\nload: 3", "parent": 1}).status_code == 409
        assert api.post("/configurations/workload/check", json={"text": "\nlaod: 3"}).json()["line"] == 2
        assert [each["note"] for each in api.read(versions)["items"]] == ["", "First"]
        assert api.read("/configurations/workload/day/diff", against="day@1")["changes"] == [
            {"key": "requests", "before": None, "after": 1}
        ]
        assert api.get("/configurations/workload/day@3").status_code == 404

    document = tailrace.save("hardware: {base: ideal}\nworkload: {base: day@1}", "e.yaml")
    assert tailrace.json("run", document)["cells"][0]["metrics"]["latency.mean_s"] == pytest.approx(2)
    assert "Uses workload day@1 (not the latest, @2)" in tailrace.call("run", document).stdout
    tailrace.save("trace: tuesday\nrequests: 2", "day")  # a file comes before a saved name
    checked = tailrace.json("check", document, "--set", "workload.base=day")
    assert (checked["document"]["workload"]["requests"], checked["configurations"]) == (2, [])
