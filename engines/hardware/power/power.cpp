#include "hardware/core_power.hpp"
#include "hardware/node_draw.hpp"
#include "hardware/nodes_up.hpp"

namespace tailrace {
namespace {

void declare_components(Simulation& simulation, double node_idle) {
    const Machine& machine = simulation.get<Machine>();
    const CorePower& core = simulation.get<CorePower>();
    Measures& measures = simulation.measures;
    const Meter& nodes_up = simulation.get<NodesUp>().meter;
    measures.power("node_idle", "Idle nodes", "What the nodes draw whether or not they work.", nodes_up,
                   node_idle, Measures::Draw::kAlways);
    const NodeDraw* varying = simulation.find<NodeDraw>();
    if (core.idle > 0) {
        measures.power("core_idle", "Idle cores", "What the cores draw whether or not they work.",
                       varying ? varying->idle_cores() : nodes_up,
                       core.idle * (varying ? NodeDraw::kPart : machine.cores_per_node),
                       Measures::Draw::kAlways);
    }
    measures.power("core_active", "Busy cores", "What busy cores add.",
                   varying ? varying->active_cores() : machine.busy_cores(),
                   core.active * (varying ? NodeDraw::kPart : 1), Measures::Draw::kWhenBusy);
    if (!varying) return;
    measures.metric(
        {"energy.cores_j", "Energy of cores", "J", "What the cores use, busy and idle.", Better::kLower},
        [varying, &core] {
            return NodeDraw::kPart * (core.idle * varying->idle_cores().seconds() +
                                      core.active * varying->active_cores().seconds());
        });
}

const Registration kRegistration("power", [](Simulation& simulation, const Value& parameters) {
    const CorePower core{parameters["core_idle"].number(), parameters["core_active"].number()};
    simulation.provide<CorePower>(core);
    simulation.provide<RatedPower>(RatedPower{parameters["node_idle"].number(), core});
    if (const Value& curve = parameters["curve"]; !curve.is_null()) {
        simulation.provide<PowerCurve>(
            PowerCurve{curve["loads"].numbers(), curve["shares"].numbers(), curve["period"].integer()});
        simulation.get<NodeDraw>();
    }
    simulation.when_installed([&] { declare_components(simulation, parameters["node_idle"].number()); });
    simulation.measures.metric(
        {"power.peak_w", "Peak power", "W", "What all nodes would draw with every core and device busy.",
         Better::kLower},
        [peak = parameters["node_peak"].number() * simulation.get<Machine>().nodes] { return peak; });
});

}  // namespace
}  // namespace tailrace
