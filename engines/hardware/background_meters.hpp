#pragma once

#include <functional>
#include <vector>

#include "core/simulation.hpp"
#include "hardware/core.hpp"

namespace tailrace {

// Its observers hear of the useful work that background work has done on a core, before the window is read
// and before the work leaves the core.
struct BackgroundProgress {
    explicit BackgroundProgress(Simulation&) {}
    std::vector<std::function<void(const Core&, Time work)>> observers;
};

// Declares what background work gets done and what energy it takes, if there is any. It comes right after
// the last mechanism is installed.
void declare_background_meters(Simulation& simulation);

}  // namespace tailrace
