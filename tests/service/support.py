"""Documents, and the product as real processes."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from parts import MissingPartError
from service.forks import Fork, can_fork
from sqlalchemy import select

from tailrace.backend.store.tables import experiment_runs, results, runs

PROGRAM = [sys.executable, "-P", "-c", "from tailrace.backend.cli import main; main()"]
# Latencies of 1, 2 and 3 s on ample cores.
TRACE = "time_s,function,duration_s\n0,a,1\n1,b,2\n5,a,3\n"
# As sitecustomize.py, it makes a process pass for another release.
OTHER_ENGINE = "import tailrace.engines.version as v; v.engine_version = lambda: 'older'"


def steady(compute="2 ms", requests=100, **top):
    """A request every 10 ms on one core: none queues, so each takes just its compute time."""
    return {
        "hardware": {"base": "ideal", "cores": 1},
        "workload": {
            "arrivals": {"process": "constant", "rate": "100/s"},
            "requests": requests,
            "warmup": 0,
            "services": {"api": {"steps": [{"compute": compute}]}},
        },
        **top,
    }


def drawn(replications=2, **top):
    """One run for each replication."""
    return steady({"exponential": "1 ms"}, replications=replications, **top)


def endless(replications=1, **top):
    """Runs that outlast any test."""
    return drawn(replications, requests=1_000_000_000, **top)


def replay(trace, **top):
    return {"hardware": {"base": "ideal", "cores": 8}, "workload": {"trace": trace}, **top}


# For every executor to compute: drawn runs, and replays of TRACE, saved as calls.csv.
SWEEP = {
    "hardware": {"base": "ideal"},
    "variants": {
        "drawn": {"workload": drawn()["workload"]},
        "replayed": {"workload": {"trace": "calls.csv"}},
    },
    "sweep": {"hardware.cores": [1, 2, 3]},
    "replications": 3,
}


def stored_bytes(store, id):
    query = select(experiment_runs.c.planned_id, results.c.data).where(
        experiment_runs.c.experiment_id == id, experiment_runs.c.run_id == results.c.run_id
    )
    with store.database.read() as connection:
        return dict(connection.execute(query).all())


def of_runs(store, column):
    with store.database.read() as connection:
        return connection.scalars(select(runs.c[column]).order_by(runs.c.id)).all()


@contextmanager
def or_skip():
    try:
        yield
    except MissingPartError as error:
        pytest.skip(str(error))


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)
    return value


def children(pid):
    found = []
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # the thread has just ended
            found += map(int, (thread / "children").read_text().split())
    return found


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Tailrace:
    """The command line in one folder, with the store in its `home`.

    Commands are forks, unless they are `fresh`: for tests of what a new interpreter loads, or of its hashes.
    """

    def __init__(self, folder, prefix=(), *, fresh=False, **settings):
        folder.mkdir(exist_ok=True)
        self.prefix, self.fresh, self.settings = prefix, fresh, settings
        self.folder = folder
        self.home = folder / "home"

    def save(self, document, name="experiment.json"):
        text = document if isinstance(document, str) else json.dumps(document)
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def call(self, *arguments, **settings):
        with self.start(*arguments, **settings) as process:
            out, errors = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, out, errors)

    def json(self, *arguments, **settings):
        done = self.call(*arguments, "--json", **settings)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    @contextmanager
    def start(self, *arguments, stderr=subprocess.PIPE, **settings):
        env = os.environ | {"TAILRACE_HOME": str(self.home)} | self.settings | settings
        if self.fresh or self.prefix or not can_fork(env):
            process = subprocess.Popen(
                [*self.prefix, *PROGRAM, *arguments],
                cwd=self.folder,
                env=env,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
                start_new_session=True,
            )
        else:
            process = Fork(arguments, self.folder, env, stderr)
        with process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def serve(self, *arguments, **settings):
        with self.start("serve", "--port", "0", *arguments, stderr=None, **settings) as process:
            origin = process.stdout.readline().split()[-1]
            with Api(base_url=f"{origin}/api/v1", trust_env=False, timeout=60) as api:
                api.origin, api.process = origin, process
                yield api


class Api(httpx.Client):
    def submit(self, document):
        return self.post("/experiments", json=document).raise_for_status().json()["id"]

    def read(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()

    def experiment(self, id):
        return self.read(f"/experiments/{id}")

    def ended(self, id):
        until(lambda: self.experiment(id)["finished_at"])
        return self.experiment(id)

    def metrics(self, id):
        assert self.ended(id)["status"] == "done"
        return self.read(f"/experiments/{id}/results")["cells"][0]["metrics"]

    def upload(self, *files, **fields):
        return self.post("/traces", files=[("files", each) for each in files], data=fields)
