#pragma once

#include "core/simulation.hpp"

namespace tailrace {

// A meter of bytes as a series, and its mean as a metric.
inline void declare_megabytes(Simulation& simulation, const Description& description, const Meter& bytes) {
    simulation.measures.series(description, bytes, 1e-6);
    simulation.measures.metric(description,
                               [&] { return Amount(bytes.seconds() / 1e6, simulation.window.seconds()); });
}

}  // namespace tailrace
