// Provided by a scaler whose sandboxes start on demand. Its user must `Sandboxes::watch`.
#pragma once

#include <functional>

#include "platform/sandboxes.hpp"

namespace tailrace {

struct Prewarming {
    // The service's sandboxes, be they starting, busy or idle.
    std::function<std::int64_t(ServiceId)> count;
    // Starts one for no call, on that node if it has room. Gives none if it cannot.
    std::function<Sandbox*(ServiceId, NodeId)> start;
};

}  // namespace tailrace
