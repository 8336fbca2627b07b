import gc
import os
import tempfile

import pytest

gc.set_threshold(50_000)  # as the command line does


def pytest_configure(config):
    """A folder that the workers of one run share."""
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory(prefix="tailrace-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["TEST_RUN_FOLDER"] = folder.name


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since some tests wait for leases and servers."""
    return len(os.sched_getaffinity(0)) + 1


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test reads the developer's settings or touches their store."""
    for name in [name for name in os.environ if name.startswith("TAILRACE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TAILRACE_HOME", str(tmp_path / "home"))
