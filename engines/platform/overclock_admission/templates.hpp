// What each node is expected to draw and to ask for at each time of day, and the budgets that follow.
#pragma once

#include <vector>

#include "hardware/power_caps.hpp"
#include "platform/overclocks.hpp"

namespace tailrace {

class Templates {
public:
    struct Watts {
        double regular = 0, need = 0;  // without overclocking, and the extra that is asked for
    };
    struct Expected : Watts {
        double budget = 0;
    };

    Templates(const PowerCaps& caps, Calendar calendar, const Value& parameters);

    const Time slot;

    const Expected& at(NodeId node, Time when) const { return expected_[row_of(when) * nodes_ + node]; }
    // What a node did in the period that is ending, and then the end of that period. Until a week has shown
    // who asks, a node's need is all that it might ask for.
    void record(NodeId node, Watts watts, double possible_need);
    void end_period(Time now);

private:
    std::size_t row_of(Time when) const;
    void learn_the_week();
    void divide(std::size_t row);

    const PowerCaps& caps_;
    const Calendar calendar_;
    const std::size_t nodes_, slots_;  // the latter in a day
    const bool given_;
    bool learnt_ = false;
    std::vector<Watts> sums_;        // of the periods of this slot
    std::vector<Watts> first_week_;  // the sum of all regular draws so far, and the latest possible need
    std::vector<Watts> week_;        // by day, slot and node
    // By node. Until a week is learnt there is one row; then one for each slot of a weekday and of a weekend.
    std::vector<Expected> expected_;
};

}  // namespace tailrace
