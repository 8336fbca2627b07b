"""What a user does with a recording of the live application, through the command line alone."""

import json
import math
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from live.services import SAMPLED

PERCENTILES = (50, 99)


@dataclass(frozen=True)
class Condition:
    label: str
    load: float  # about this share of the services' core, before any of them is slowed
    slow: str | None = None  # this service has twice its work


@dataclass(frozen=True)
class Recording:
    folder: Path  # with the spans in `spans`
    load: float
    rate: float
    cpu: dict[str, float]

    def tailrace(self, *arguments):
        command = [Path(sys.executable).with_name("tailrace"), *arguments, "--json"]
        settings = {name: value for name, value in os.environ.items() if not name.startswith("TAILRACE_")}
        settings["TAILRACE_HOME"] = str(self.folder.parent / "store")
        done = subprocess.run(command, cwd=self.folder, env=settings, stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)

    def deployment(self, hardware="linux-server"):
        """Gives the name of the document."""
        workload = {"trace": "spans", "sampled": f"{SAMPLED:.0%}", "defaults": {"replicas": 1, "cores": 1}}
        document = {"hardware": {"base": hardware, "cores": 1}, "workload": workload}
        (self.folder / f"{hardware}.json").write_text(json.dumps(document))
        return f"{hardware}.json"

    def calibrate(self, output="calibrated.yaml", hardware="linux-server", other=None):
        """Of an `other` recording, only the load and the CPU use are read."""
        flags = [f"--cpu={name}={cores:.5f}" for name, cores in self.cpu.items()]
        if other:
            flags += [f"--other-cpu={name}={cores:.5f}" for name, cores in other.cpu.items()]
            flags.append(f"--other-load={other.load / self.load}")
        return self.tailrace("calibrate", self.deployment(hardware), *flags, "-o", output)

    def question(self, base, conditions, replications):
        """Gives the name of the document."""
        variants = {
            each.label: {"workload.load": each.load / self.load}
            | ({f"workload.services.{each.slow}.speed": 0.5} if each.slow else {})
            for each in conditions
        }
        document = {"base": base, "variants": variants, "replications": replications}
        (self.folder / "question.json").write_text(json.dumps(document))
        return "question.json"

    def simulated(self, base, conditions, replications=20):
        """Seconds at each of the percentiles, by condition. An overload is infinite."""
        cells = self.tailrace("run", self.question(base, conditions, replications))["cells"]
        return {
            cell["variant"]: [
                math.inf
                if any(each["code"] == "unstable" for each in cell["warnings"])
                else cell["metrics"][f"latency.p{percent}_s"]
                for percent in PERCENTILES
            ]
            for cell in cells
        }

    def by_formula(self, conditions):
        """One M/M/1 queue that has the measured utilization and, at that, the recorded mean latency."""
        busy = sum(self.cpu.values())
        service_s = self.tailrace("inspect", "spans")["recorded"]["mean_s"] * (1 - busy)
        found = {}
        for each in conditions:
            more = self.cpu.get(each.slow, 0)
            idle = 1 - (busy + more) * each.load / self.load
            mean_s = (service_s + more / self.rate) / idle if idle > 0 else math.inf
            found[each.label] = [-math.log(1 - percent / 100) * mean_s for percent in PERCENTILES]
        return found
