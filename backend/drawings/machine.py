"""A node, from the hardware's own settings and from the parts that its mechanisms declare."""

from dataclasses import asdict
from typing import Any

from tailrace.backend.drawings.schemas import DrawnPart, MachineDrawing
from tailrace.engines.cell import Cell
from tailrace.engines.core import catalogue
from tailrace.engines.core.parts import Part, Tier
from tailrace.engines.core.quantities import FREQUENCY, SIZE
from tailrace.engines.hardware.budget import cores_in_force
from tailrace.engines.hardware.settings import MOST_CORES
from tailrace.engines.workload.compiled import all_steps


def draw_machine(cell: Cell) -> MachineDrawing:
    hardware = cell.hardware
    layers = {"hardware": hardware, "platform": cell.platform}
    cores = cores_in_force(hardware, MOST_CORES)
    in_force = catalogue.chosen(layers, {step.kind for _, step in all_steps(cell.workload)})
    parts = [
        *_own_parts(hardware, cores),
        *(part for each in in_force for part in each.mechanism.parts(each.settings)),
    ]
    drawn = [
        DrawnPart.model_validate(asdict(part) | {"cores": part.cores and min(part.cores, cores)})
        for part in sorted(parts, key=lambda part: (-(part.cores or 0), part.tier))
    ]
    speed = hardware.core.speed
    pace = "" if speed == 1 else f", {speed:.3g}× the reference core"
    return MachineDrawing(
        nodes=hardware.nodes, cores=cores, core=FREQUENCY.format(hardware.core.clock) + pace, parts=drawn
    )


def _own_parts(hardware: Any, cores: int) -> list[Part]:
    topology = hardware.topology
    groups = {"Cluster": topology.cores_per_cluster, "Shared L2": topology.cores_per_l2}
    cuts = [
        ("Socket", topology.sockets, topology.sockets),
        ("Shared last-level cache", topology.caches_per_socket, topology.caches),
    ]
    memory = SIZE.format(hardware.memory) if hardware.memory else "unlimited"
    return [
        *(Part("group", label, cores=-(-cores // in_node)) for label, given, in_node in cuts if given > 1),
        *(Part("group", label, cores=size) for label, size in groups.items() if size > 1),
        Part("memory", "Memory", memory, tier=Tier.NODE),
    ]
