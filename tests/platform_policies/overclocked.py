"""Small documents for overclocking, and readers of their results."""

import numpy as np
from simulation.documents import replayed

ALL_DAY = [{"at": "0 s", "lasts": "1 d"}]
_FLAT = [{"frequency": f"{ghz} GHz", "volts": 1} for ghz in (1, 4)]


def linear(folder, rows, services, nodes=1, cap=None, **platform):
    """A busy core draws 10 W for each GHz: 20 W at turbo, and 40 W at the top, where it is twice as fast.

    Rows are (time, service, seconds of work, calls). Services go to the nodes in turn, by name.
    """
    calls = [(time, name, work) for time, name, work, count in rows for _ in range(count)]
    document = replayed(folder, *calls)
    document["workload"] |= {"defaults": {"replicas": 1}, "services": services}
    frequency = {"min": "1 GHz", "max": "4 GHz", "step": "100 MHz", "stall": "0 s", "static_power": 0}
    hardware = {
        "nodes": nodes,
        "cores": 32,
        "core": {"clock": "2 GHz", "reference_clock": "2 GHz"},
        "power": {"node_idle": "100 W", "core_active": "20 W"},
        "frequency": frequency | {"enabled": True, "voltages": _FLAT},
        "power_cap": {"enabled": True} | cap if cap else {},
    }
    overclocking = {"enabled": True, "trigger": "none", "period": "1 s", "window": "5 s"}
    overclocking |= platform.pop("overclocking", {})
    return document | {"hardware": hardware, "platform": platform | {"overclocking": overclocking}}


def at(run, name, *seconds):
    """The series in the steps that hold those times."""
    (values,) = [each.values for each in run.series if each.description.name == name]
    return [values[int(second * 1e9 / run.step_ns)] for second in seconds]


def budgets(run, cap):
    """Each node's mean."""
    (found,) = [each for each in run.heat_maps if each.description.name == "overclock.budgets"]
    return list(np.array(found.means) * cap)
