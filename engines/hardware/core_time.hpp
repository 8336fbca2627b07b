// How long each strand stays on a core. Ask for it while mechanisms are installed.
#pragma once

#include <functional>
#include <vector>

#include "hardware/machine.hpp"

namespace tailrace {

class CoreTime {
public:
    explicit CoreTime(Simulation& simulation) : dispatched_at_(simulation.get<Machine>().nodes) {
        simulation.programs.add_stage(
            "dispatch", Layer::kMeasurement, [this](auto&, Builder& builder, auto& inner) {
                builder.then([this](Strand& strand) { dispatched_at(*strand.core) = strand.now(); });
                inner();
            });
        const auto end_stay = [this](Core& core, Strand& strand) {
            const Time since = std::exchange(dispatched_at(core), core.holder ? strand.now() : -1);
            if (since < 0) return;
            for (const auto& observer : observers_) observer(strand, strand.now() - since);
        };
        simulation.get<Machine>().on_vacate(end_stay);
        simulation.get<Machine>().on_hand_over(end_stay);
    }

    // `observer` hears of each stay as it ends.
    void on_stay(std::function<void(Strand&, Time length)> observer) {
        observers_.push_back(std::move(observer));
    }

    // The length of the stay in hand.
    Time so_far(const Core& core) { return core.holder->now() - dispatched_at(core); }

private:
    Time& dispatched_at(const Core& core) {
        std::vector<Time>& of_node = dispatched_at_[core.node];
        if (core.index >= of_node.size()) of_node.resize(core.index + 1, -1);
        return of_node[core.index];
    }

    std::vector<std::vector<Time>> dispatched_at_;  // by node and core; negative while it is free
    std::vector<std::function<void(Strand&, Time)>> observers_;
};

}  // namespace tailrace
