#pragma once

#include "core/request.hpp"

namespace tailrace {

// The seam that says whose work goes first in a run queue. A mechanism that provides it needs "run queues".
class Credits {
public:
    virtual ~Credits() = default;
    // It has not used more than its share of its node.
    virtual bool in_credit(const Instance& instance) = 0;
};

}  // namespace tailrace
