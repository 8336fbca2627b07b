// Each rack's controller decides in rounds. A round answers all that was pending when it began.
#include "core/tally.hpp"
#include "hardware/machine.hpp"

namespace tailrace {
namespace {

class RackControllers {
public:
    RackControllers(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          decide_(parameters["decide"].integer()),
          cause_(simulation.measures.cause("rack_controller", "Rack controller",
                                           "Asking the rack's controller for memory.")),
          busy_(simulation.window.meter()),
          requests_(simulation, {"rack.controller_requests", "Controller requests", "",
                                 "Requests for a core or for memory that reach a rack's controller."}) {
        const NodeId racks = simulation.get<Machine>().nodes;
        for (NodeId rack = 0; rack < racks; ++rack) controllers_.emplace_back(*this);
        simulation.measures.utilization("rack_controller", "Rack controller utilization",
                                        "The share of the time that controllers decide.", busy_, racks);
        simulation.programs.add_stage(
            "rack_request", Layer::kWire,
            [this, rpc = parameters["rpc"].integer()](auto&, Builder& builder, auto&) {
                builder.then([this, rpc](Strand& strand, const Op*) { return strand.stall(rpc, cause_); });
                builder.then([this](Strand& strand, const Op*) { return ask(strand); });
            });
    }

private:
    struct Decider final : Timer {
        explicit Decider(RackControllers& all) : owner(all), pending(&all.simulation_.window.backlog()) {}
        void fire() override {
            deciding.wake_all();
            owner.busy_.add(-1, owner.simulation_.now());
            if (!pending.empty()) owner.begin_round(*this);
        }
        RackControllers& owner;
        WaitList pending, deciding;
    };

    const Op* ask(Strand& strand) {
        Decider& controller = controllers_[strand.instance->node];
        requests_.add(simulation_.window);
        controller.pending.park_with_claim(strand, cause_);
        if (!controller.armed()) begin_round(controller);
        return kParked;
    }

    void begin_round(Decider& controller) {
        while (!controller.pending.empty())
            controller.deciding.park_with_claim(controller.pending.take_first(), cause_);
        busy_.add(1, simulation_.now());
        simulation_.kernel.timers.arm(controller, simulation_.now() + decide_);
    }

    Simulation& simulation_;
    const Time decide_;
    const Cause cause_;
    Meter& busy_;
    Tally requests_;
    std::deque<Decider> controllers_;  // by node
};

const Registration kRegistration("rack_controller", [](Simulation& simulation, const Value& parameters) {
    simulation.make<RackControllers>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
