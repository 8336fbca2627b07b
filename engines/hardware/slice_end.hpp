// For schedulers with time slices.
#pragma once

#include "hardware/core.hpp"

namespace tailrace {

// The core's segment is over, and its timer is yet to fire. If it were pre-empted, its holder would wait a
// whole turn to do nothing.
inline bool segment_ends_at(const Core& core, Time now) {
    return core.running() && core.stalls_end() + to_time(double(core.holder->amount) / core.speed()) == now;
}

}  // namespace tailrace
