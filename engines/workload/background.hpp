#pragma once

#include <functional>

#include "core/simulation.hpp"

namespace tailrace {

// Background work is a service whose group has `threads`.
struct Background {
    explicit Background(Simulation& simulation);

    Account* account = nullptr;  // of all its strands; none if the workload has no background work
};

// Builds the threads that call their service for ever, with no request. Gives what starts them.
std::function<void()> build_background(Simulation& simulation);

}  // namespace tailrace
