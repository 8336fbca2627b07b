// What each node and its cores draw, once that varies from core to core. Devices are not in it.
// Ask for it while mechanisms are installed, and need "core power".
//
// Nothing happens for each request: energy is worked out from the cores' busy time when it is asked for.
#pragma once

#include "hardware/core_power.hpp"
#include "hardware/machine.hpp"
#include "hardware/power_curve.hpp"

namespace tailrace {

inline bool is_busy(const Core& core) { return core.busy_time(1) > core.busy_time(0); }

// The seam that lets an idle core draw less. `awake` is its watts if it did not.
class Sleep {
public:
    virtual ~Sleep() = default;
    // Watts × nanoseconds, since this was last asked of the core.
    virtual double take_saving(const Core& core, double awake) = 0;
    virtual double watts(const Core& core, double awake) const = 0;
};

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
    // The core's part of the component `core_active`, since the run began. Under a `PowerCurve`, it is
    // what the core would have added at full load.
    double active_joules(const Core& core);

    void set_scale(const Core& core, Scale scale);
    void set_sleep(Sleep& sleep) { sleep_ = &sleep; }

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
    // Sums over a node's cores, since the run began.
    struct Sums {
        double busy = 0, idle = 0, active = 0;
    };
    struct OfNode {
        bool up = true;
        Time since = 0, time_up = 0;
        // For a `PowerCurve`.
        bool in_period = false;
        Sums at_period_start;
        double active_before = 0, active_told = 0;
    };

    std::span<OfCore> cores_of(NodeId node);
    OfCore& settled(const Core& core);
    void settle(OfCore& own);
    Sums settle(NodeId node);
    double idle_watts(const Core& core, Scale scale) const;
    double active_time(NodeId node, const Sums& sums);
    void begin_period(NodeId node);
    void end_period();
    void enter_in_ledger();

    Simulation& simulation_;
    const CorePower& in_ledger_;
    const std::size_t cores_per_node_;
    std::vector<OfCore> cores_;
    std::vector<OfNode> nodes_;
    Meter &idle_, &active_;
    Sleep* sleep_ = nullptr;
    const PowerCurve* curve_;
    std::vector<NodeId> in_period_;  // the nodes that have been busy in it
    Time period_start_ = 0;
    CallbackTimer period_end_{[this] { end_period(); }, Timer::Kind::kDaemon};
};

}  // namespace tailrace
