// Dividing a request's time among the functions of its call graph.
#pragma once

#include <cstdint>
#include <vector>

#include "core/request.hpp"

namespace tailrace {

// A call that was made. A caller's calls form groups, one after the other; those of a group overlap, and form
// lanes in which one follows the other. In a list of them, each comes right after its `callees`' own lists.
struct MadeCall {
    ServiceId service;
    std::uint32_t callees, group, lane;
    double lead;  // the share of its caller's own time that came before it
};

struct Option {
    double time, energy;
};

class CallGraph {
public:
    explicit CallGraph(const std::vector<MadeCall>& calls);

    // All that is given and returned is by call; `own` is the time of each without its callees.
    double length(const std::vector<double>& own) const { return spans(own).back(); }
    std::vector<double> beginnings(const std::vector<double>& own) const;
    // The option of each call that takes the least energy in all, within `budget`. The last option of each is
    // its fastest, and all get that if nothing fits. Beyond a few calls the result is close, not exact.
    std::vector<std::uint32_t> cheapest(const std::vector<std::vector<Option>>& options, double budget) const;

private:
    using Lane = std::vector<std::uint32_t>;
    using Group = std::vector<Lane>;

    std::vector<double> spans(const std::vector<double>& own) const;

    const std::vector<MadeCall>& calls_;
    std::vector<std::vector<Group>> groups_;
};

}  // namespace tailrace
