// Knows every rack's draw at every instant, grants what fits, and takes a grant back the moment that it does
// not.
#include "hardware/power_caps.hpp"
#include "platform/overclocks.hpp"

namespace tailrace {
namespace {

using Vm = Overclocks::Vm;

class Oracle final : public Overclocks::Guard {
public:
    explicit Oracle(Simulation& simulation)
        : overclocks_(simulation.get<Overclocks>()),
          caps_(simulation.get<PowerCaps>()),
          frequencies_(simulation.get<Frequencies>()),
          nodes_(simulation.get<Machine>().nodes),
          racks_(caps_.racks().size()) {
        overclocks_.add_guard(*this, true);
        overclocks_.on_busy([this](Vm& vm, int change) {
            const NodeId node = vm.sandbox->node;
            add(node, change * (frequencies_.busy_watts(vm.level) - frequencies_.idle_watts(vm.level)));
            if (change > 0) take_back(node);
        });
    }

    void prepare() override {
        for (NodeId node = 0; node < nodes_.size(); ++node) {
            double watts = frequencies_.demand(node, frequencies_.top);
            for (const Vm* vm : overclocks_.asking(node))
                watts += extra(*vm, vm->level) - extra(*vm, vm->in_effect);
            add(node, watts - nodes_[node]);
        }
    }

    Level allows(const Vm& vm) override {
        const NodeId node = vm.sandbox->node;
        const double more = extra(vm, overclocks_.top);
        const bool fits =
            nodes_[node] + more <= caps_.node_cap && racks_[caps_.rack_of(node)] + more <= caps_.rack_cap;
        return fits ? overclocks_.top : overclocks_.turbo;
    }

    void level_changed(const Vm& vm, Level before) override {
        add(vm.sandbox->node, extra(vm, vm.level) - extra(vm, before));
    }

private:
    double extra(const Vm& vm, Level level) const {
        return double(vm.busy.level()) * overclocks_.extra_watts(level);
    }

    void add(NodeId node, double watts) {
        nodes_[node] += watts;
        racks_[caps_.rack_of(node)] += watts;
    }

    void take_back(NodeId node) {
        const std::size_t number = caps_.rack_of(node);
        const PowerCaps::Rack& rack = caps_.racks()[number];
        take_back_while(node, nodes_[node], caps_.node_cap);
        for (NodeId each = rack.end; each > rack.first && racks_[number] > caps_.rack_cap; --each)
            take_back_while(each - 1, racks_[number], caps_.rack_cap);
    }

    void take_back_while(NodeId node, const double& watts, double cap) {
        const std::vector<Vm*>& asking = overclocks_.asking(node);
        for (auto vm = asking.rbegin(); vm != asking.rend() && watts > cap; ++vm)
            overclocks_.set_level(**vm, overclocks_.turbo, true);
    }

    Overclocks& overclocks_;
    const PowerCaps& caps_;
    Frequencies& frequencies_;
    std::vector<double> nodes_, racks_;  // watts with no cap
};

const Registration kRegistration("oracle_overclocking", [](Simulation& simulation, const Value&) {
    simulation.make<Oracle>(simulation);
});

}  // namespace
}  // namespace tailrace
