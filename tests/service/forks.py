"""The command line as a fork of a process that has loaded it: loading takes longer than most commands do.

A fork is a process of its own, with its own session, environment, folder and streams, and it exits as usual.
"""

import atexit
import gc
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle

_LOADED = [
    *(f"tailrace.backend.cli.{name}" for name in ("commands", "check", "report", "run", "serve", "worker")),
    "tailrace.engines.workload.traces.importer",
    "pandas",  # Arrow loads it if it is installed
    "sqlalchemy.dialects.postgresql.psycopg",
    "sqlalchemy.dialects.sqlite",
    "psycopg",
]


def _read_at_start(environment):
    return {name: value for name, value in environment.items() if name.startswith(("PYTHON", "LANG", "LC_"))}


_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TAILRACE_")}


def can_fork(environment):
    """Some variables act only on a new interpreter."""
    return _read_at_start(environment) == _read_at_start(_ENVIRONMENT)


class Fork(ExitStack):
    """What the tests use of `subprocess.Popen`, with text from a pipe as `stdout`."""

    def __init__(self, arguments, cwd, env, stderr):
        super().__init__()
        self.returncode = None
        self.callback(self.wait)
        with ExitStack() as theirs:
            self.stdout, out = self._pipe(theirs)
            self.stderr, errors = self._pipe(theirs) if stderr == subprocess.PIPE else (None, stderr or 2)
            self.pid = _parent().ask((arguments, cwd, env), out, errors)

    def _pipe(self, theirs):
        read, write = os.pipe()
        theirs.callback(os.close, write)
        return self.enter_context(os.fdopen(read)), write

    def poll(self):
        if self.returncode is None:
            self.returncode = _parent().ask(self.pid)
        return self.returncode

    def wait(self, timeout=120):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            assert time.monotonic() < deadline, "the command does not end"
            time.sleep(0.01)
        return self.returncode

    def communicate(self, timeout=120):
        with ThreadPoolExecutor() as pool:
            texts = [stream and pool.submit(stream.read) for stream in (self.stdout, self.stderr)]
            try:
                self.wait(timeout)
            finally:
                self.kill()
            return tuple(text and text.result() for text in texts)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class _Parent:
    """The loaded process, as the tests see it. It ends when they do."""

    def __init__(self):
        self._lock = threading.Lock()
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                env=_ENVIRONMENT | {"OPENBLAS_NUM_THREADS": "1", "MIMALLOC_ARENA_RESERVE": "64MiB"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,  # Python notes at its start what kind of file this is
                pass_fds=[theirs.fileno()],
            )
        atexit.register(self._process.communicate)
        atexit.register(self._connection.close)

    def ask(self, request, *descriptors):
        with self._lock:
            self._connection.send(request)
            for descriptor in descriptors:
                send_handle(self._connection, descriptor, self._process.pid)
            return self._connection.recv()


_parent = cache(_Parent)


def _load():
    from pydantic import BaseModel

    def build(model):
        for kind in model.__subclasses__():
            if kind.__module__.startswith("tailrace."):
                kind.model_rebuild(raise_errors=False)
            build(kind)

    gc.disable()
    for module in _LOADED:
        with suppress(ModuleNotFoundError):  # an extra
            import_module(module)
    import_module("tailrace.engines.core.catalogue").declared()
    build(BaseModel)
    gc.freeze()
    gc.enable()


def _fork_on_request(tests):
    """Returns only in a fork. A command is answered with its pid, and a pid with its status so far."""
    while True:
        try:
            request = tests.recv()
        except EOFError:
            os._exit(0)
        if isinstance(request, int):
            ended, status = os.waitpid(request, os.WNOHANG)
            tests.send(os.waitstatus_to_exitcode(status) if ended else None)
            continue
        streams = [recv_handle(tests) for _ in range(2)]
        if os.fork():
            for stream in streams:
                os.close(stream)
            continue
        os.setsid()
        tests.send(os.getpid())
        tests.close()
        for number, stream in enumerate(streams, 1):
            os.dup2(stream, number)
            os.close(stream)
        return request


if __name__ == "__main__":
    _load()
    arguments, folder, environment = _fork_on_request(Connection(int(sys.argv[1])))
    sys.argv[1:] = map(os.fspath, arguments)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    import_module("tailrace.backend.cli").main()
