// What each node and its cores draw, once that varies from core to core. Devices are not in it.
// Ask for it while mechanisms are installed, and need "core power".
//
// Nothing happens for each request: energy is worked out from the cores' busy time when it is asked for.
#pragma once

#include "hardware/core_power.hpp"
#include "hardware/machine.hpp"

namespace tailrace {

inline bool is_busy(const Core& core) { return core.busy_time(1) > core.busy_time(0); }

class NodeDraw {
public:
    // What a core draws over what it would at the nominal clock: its `core_idle`, and its `core_active`.
    struct Scale {
        double idle = 1, active = 1;
    };

    explicit NodeDraw(Simulation& simulation);

    const RatedPower& rated;

    // Since the run began. Each of these visits the node's cores.
    double joules(NodeId node);
    double watts(NodeId node);
    // What it would draw now, with the same cores busy, at other scales.
    double watts_at(NodeId node, const std::function<Scale(const Core&)>& scale_of);
    // The core's part of the component `core_active`, since the run began.
    double active_joules(const Core& core);

    void set_scale(const Core& core, Scale scale);

    // For the power ledger: cores at the nominal clock that would draw as much, in units of kPart.
    static constexpr double kPart = 0x1p-40;
    const Meter& idle_cores() const { return idle_; }
    const Meter& active_cores() const { return active_; }

private:
    struct OfCore {
        const Core* core;
        Scale scale{};
        Time since = 0, busy = 0;     // when it was last settled, and its busy time then
        double idle = 0, active = 0;  // nanoseconds, each weighted by its scale
    };
    struct OfNode {
        bool up = true;
        Time since = 0, time_up = 0;
    };

    std::span<OfCore> cores_of(NodeId node);
    OfCore& settled(const Core& core);
    void settle(OfCore& own);
    void settle(NodeId node);
    void enter_in_ledger();

    Simulation& simulation_;
    const CorePower& in_ledger_;
    const std::size_t cores_per_node_;
    std::vector<OfCore> cores_;
    std::vector<OfNode> nodes_;
    Meter &idle_, &active_;
};

}  // namespace tailrace
