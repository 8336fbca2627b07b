#pragma once

#include "core/simulation.hpp"

namespace tailrace {

// Declares what background work gets done and what energy it takes, if there is any. It comes once the
// mechanisms are installed, and before the services' programs are built.
void declare_background_meters(Simulation& simulation);

}  // namespace tailrace
