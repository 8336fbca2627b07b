#pragma once

#include "hardware/machine.hpp"

namespace tailrace {

// How many nodes are not down.
struct NodesUp {
    explicit NodesUp(Simulation& simulation) : meter(simulation.window.meter()) {
        meter.add(simulation.get<Machine>().nodes, 0);
    }

    void set(NodeId node, bool up, Time now) {
        meter.add(up ? 1 : -1, now);
        for (const auto& observer : observers) observer(node, up);
    }

    Meter& meter;
    std::vector<std::function<void(NodeId, bool up)>> observers;
};

}  // namespace tailrace
