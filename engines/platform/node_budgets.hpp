#pragma once

#include <vector>

#include "platform/overclocks.hpp"

namespace tailrace {

// The watts within which each node overclocks by itself, for a mechanism that needs "node budgets".
struct NodeBudgets {
    const Overclocks::Guard* guard = nullptr;  // refuses what does not fit them
    std::vector<double> assigned, explored;    // by node; a budget is their sum
};

}  // namespace tailrace
