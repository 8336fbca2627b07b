"""Real processes that crash, overrun or are stopped."""

import json
import os
import signal
from contextlib import closing

import parts
import pytest
from service.support import Tailrace, children, drawn, endless, is_alive, of_runs, or_skip, steady, until
from simulation.support import plan, run_bytes

from tailrace.backend.experiments.listing import list_experiments
from tailrace.backend.experiments.schemas import Selection
from tailrace.backend.settings import LEASE_S
from tailrace.backend.store.store import open_store
from tailrace.backend.store.tables import runs
from tailrace.workers.child import Child
from tailrace.workers.job import Job, Limits

# One run that outlasts the test, and then a short one.
LONG_THEN_SHORT = drawn(1, sweep={"workload.requests": [1_000_000_000, 100]})


@pytest.fixture
def stored(tailrace):
    with open_store(tailrace.home) as store:
        yield store


def states(store):
    return of_runs(store, "state")


def in_mid_run(store):
    return any(each.progress > 0 for each in list_experiments(store, Selection()).items)


def test_a_crash_costs_one_run_and_says_why(tailrace, stored):
    with tailrace.start("run", tailrace.save(LONG_THEN_SHORT), "--json", "--jobs", "1") as process:
        until(lambda: in_mid_run(stored))
        (child,) = children(process.pid)
        os.kill(child, signal.SIGSEGV)
        out, errors = process.communicate()
    assert process.returncode == 1
    assert "workload.requests=1000000000 failed: the engine's process crashed (Segmentation fault)" in errors
    assert [cell["runs_done"] for cell in json.loads(out)["cells"]] == [0, 1]


def test_a_run_over_its_time_fails(tailrace):
    done = tailrace.call("run", tailrace.save(endless()), TAILRACE_RUN_TIMEOUT="500 ms")
    assert done.returncode == 1
    assert "longer than its 0.5 s (TAILRACE_RUN_TIMEOUT)" in done.stderr


def test_a_run_over_its_memory_fails(tailrace):
    overloaded = steady("1000 s", requests=5_000_000)  # nearly all are in flight at once
    done = tailrace.call("run", tailrace.save(overloaded), TAILRACE_RUN_MEMORY="50 MB")
    assert done.returncode == 1
    assert "more than its 50 MB of memory (TAILRACE_RUN_MEMORY)" in done.stderr


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_cancels_and_frees_the_cores(tailrace, stored, sign):
    with tailrace.start("run", tailrace.save(endless(3)), "--jobs", "2") as process:
        until(lambda: in_mid_run(stored))
        engines = children(process.pid)
        os.killpg(process.pid, sign)  # as a terminal does
        _, errors = process.communicate()
    assert (process.returncode, errors.strip()) == (128 + sign, "")
    assert [is_alive(pid) for pid in engines] == [False, False]
    assert list_experiments(stored, Selection()).items[0].status == "cancelled"
    assert states(stored) == ["queued"] * 3


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
def test_a_child_that_is_still_starting_leaves_an_interrupt_to_its_parent(sign):
    job = Job(plan(drawn(1)).cells[0].engine_input, 1, None, Limits(10**9, 120))
    before = set(children(os.getpid()))
    with closing(Child()) as child:
        (pid,) = set(children(os.getpid())) - before
        os.kill(pid, sign)
        assert child.compute(job, lambda share: None) == run_bytes(drawn(1))


def test_a_child_is_reused_replaced_when_dead_and_ended_by_a_cancel(tailrace):
    with tailrace.serve("--jobs", "1") as api:
        (first,) = children(api.process.pid)
        api.metrics(api.submit(drawn(3)))
        assert children(api.process.pid) == [first]

        os.kill(first, signal.SIGKILL)
        until(lambda: not is_alive(first))
        id = api.submit(endless())
        until(lambda: api.experiment(id)["progress"] > 0)
        (second,) = children(api.process.pid)
        api.post(f"/experiments/{id}/cancel")
        until(lambda: not is_alive(second))
        assert api.experiment(id)["runs"]["failed"] == 0


def test_a_killed_server_takes_its_children_along_and_resumes(tailrace, stored):
    with tailrace.serve("--jobs", "1") as api:
        api.submit(LONG_THEN_SHORT)
        until(lambda: in_mid_run(stored))
        (child,) = children(api.process.pid)
    until(lambda: not is_alive(child))
    assert states(stored) == ["running", "queued"]

    with stored.database.write() as connection:  # in place of waiting
        connection.execute(runs.update().values(lease_until=runs.c.lease_until - LEASE_S))
    with tailrace.serve("--jobs", "2"):
        until(lambda: states(stored) == ["running", "done"])
        assert of_runs(stored, "attempt") == [2, 1]


def test_a_stopped_server_gives_its_runs_back(tailrace, stored):
    with tailrace.serve() as api:
        api.submit(endless())
        until(lambda: in_mid_run(stored))
        os.killpg(api.process.pid, signal.SIGTERM)
        api.process.wait()
    assert states(stored) == ["queued"]
    assert list_experiments(stored, Selection()).items[0].status == "running"


def test_a_command_and_a_server_share_a_store(tailrace, database_url):
    with tailrace.serve(TAILRACE_DATABASE_URL=database_url) as api:
        results = tailrace.json("run", tailrace.save(drawn(30)), TAILRACE_DATABASE_URL=database_url)
        assert results["cells"][0]["runs_done"] == 30
        assert api.read(f"/experiments/{results['id']}/results") == results


def test_a_full_disk_refuses_new_work_and_loses_none(tmp_path):
    with (
        or_skip(),
        parts.small_disk(tmp_path / "home", "8m") as (prefix, disk),
        Tailrace(tmp_path, prefix).serve("--jobs", "1") as api,
    ):
        (child,) = children(api.process.pid)
        os.kill(child, signal.SIGSTOP)
        id = api.submit(drawn(3))
        until(lambda: api.experiment(id)["runs"]["running"])
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(9_000_000))
        os.kill(child, signal.SIGCONT)
        # SQLite may have some room left in its log.
        until(lambda: api.post("/experiments", json=steady()).status_code == 503)
        assert api.experiment(id)["status"] != "failed"
        (disk / "filler").unlink()
        assert (api.ended(id)["status"], api.experiment(id)["runs"]["done"]) == ("done", 3)


def test_a_result_that_never_fits_fails_with_the_stores_words(tailrace, postgresql):
    url = postgresql.new_database()
    with open_store(tailrace.home, url) as store, store.database.write() as connection:
        connection.exec_driver_sql(
            "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file'; END $$; "
            "CREATE TRIGGER no_room BEFORE INSERT ON results EXECUTE FUNCTION refuse()"
        )
    done = tailrace.call("run", tailrace.save(steady()), TAILRACE_DATABASE_URL=url)
    assert done.returncode == 1
    assert "its result cannot be stored" in done.stderr
    assert "could not extend file" in done.stderr
