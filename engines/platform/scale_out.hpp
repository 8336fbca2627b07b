#pragma once

#include <functional>

#include "core/request.hpp"

namespace tailrace {

// How another mechanism asks the autoscaler for replicas. Only an autoscaler provides it.
struct ScaleOut {
    // Some of the service's replicas are still pending or starting.
    std::function<bool(ServiceId)> growing;
    // From a timer. Adds one unless the service has its most, and keeps that many for so long at least.
    std::function<bool(ServiceId, Time kept_for)> add;
};

}  // namespace tailrace
