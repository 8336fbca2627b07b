// The time that each instance has had on cores, for controllers that follow it. Ask for it while mechanisms
// are installed.
#pragma once

#include "core/instances.hpp"
#include "hardware/core_time.hpp"

namespace tailrace {

class CpuClocks {
public:
    explicit CpuClocks(Simulation& simulation)
        : stays_(simulation.get<CoreTime>()), entered_(simulation.kernel.local()) {
        // A fork has copied its parent's.
        simulation.programs.add_stage("dispatch", Layer::kMeasurement,
                                      [this](auto&, Builder& builder, auto& inner) {
                                          builder.then([this](Strand& strand) { strand[entered_] = 0; });
                                          inner();
                                      });
        simulation.get<Machine>().on_hand_over([this](Core& core, Strand&) { (*core.holder)[entered_] = 0; });
        stays_.on_stay(
            [this](Strand& strand, Time length) { used_[*strand.instance] += length - strand[entered_]; });
    }

    // Of the strand's instance. Its other stays count as far as they have been read.
    Time read(Strand& strand) {
        const Time stayed = stays_.so_far(*strand.core);
        return used_[*strand.instance] += stayed - std::exchange(strand[entered_], stayed);
    }
    Time last_read(const Instance& instance) { return used_[instance]; }

private:
    CoreTime& stays_;
    Local entered_;  // of the stay in hand
    ByInstance<Time> used_;
};

}  // namespace tailrace
