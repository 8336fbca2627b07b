// What a node's busy cores add, as measured at several loads.
#pragma once

#include <algorithm>
#include <vector>

#include "core/time.hpp"

namespace tailrace {

struct PowerCurve {
    std::vector<double> loads, shares;  // both rise from 0 to 1: of the cores, and of what all of them add
    Time period;                        // over which load is taken

    // What each busy core adds at this load, over what it adds at full load.
    double gain(double load) const {
        if (load <= 0 || load >= 1) return 1;
        const auto above = std::size_t(std::upper_bound(loads.begin(), loads.end(), load) - loads.begin());
        const double slope = (shares[above] - shares[above - 1]) / (loads[above] - loads[above - 1]);
        return (shares[above - 1] + slope * (load - loads[above - 1])) / load;
    }
};

}  // namespace tailrace
