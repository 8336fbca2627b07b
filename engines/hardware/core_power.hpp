#pragma once

namespace tailrace {

// Watts for each core. A mechanism that models a part of them needs "core power", takes that part out as it
// is installed, and declares it as its own component.
struct CorePower {
    double idle, active;
};

// The whole of `hardware.power`, at the nominal clock.
struct RatedPower {
    double node_idle;
    CorePower core;
};

}  // namespace tailrace
