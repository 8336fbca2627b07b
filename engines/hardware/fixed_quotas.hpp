// A size in the fast tier for each sandbox. A mechanism that changes it needs "fixed fast-memory quotas".
#pragma once

#include "hardware/memory_tiers.hpp"

namespace tailrace {

class FixedQuotas {
public:
    FixedQuotas(Simulation& simulation, const Value& parameters);

    std::int64_t of(const Instance& instance) { return quotas_[instance]; }
    // What no sandbox of the node holds; negative if their first quotas promise more than there is.
    std::int64_t unheld(NodeId node) const { return capacity_ - held_[node]; }
    // It is cut to the sandbox's `memory`, or to its data if that is more.
    void set(const Instance& instance, std::int64_t bytes);

private:
    Simulation& simulation_;
    const Services& services_;
    const DataSets& sets_;
    std::int64_t capacity_;
    ByInstance<std::int64_t> quotas_;
    std::vector<std::int64_t> held_;  // by node
    Meter& total_;
};

}  // namespace tailrace
