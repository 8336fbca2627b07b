// What the owner of deadlines expects of a request that has just arrived.
#pragma once

#include <functional>
#include <vector>

#include "core/strand.hpp"

namespace tailrace {

struct WorkflowPlans {
    // Hears of each function that the request is expected to call, and when that is first due to begin.
    std::function<void(Strand& request, ServiceId function, Time begins)> on_expected;
};

}  // namespace tailrace
