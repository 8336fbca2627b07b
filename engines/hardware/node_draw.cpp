#include "hardware/node_draw.hpp"

#include "hardware/nodes_up.hpp"

namespace tailrace {
namespace {

void set_reading(Meter& meter, double area, double level, Time now) {
    meter.add(Wide(level / NodeDraw::kPart) - meter.level(), now);
    meter.add_area(Wide(area / NodeDraw::kPart) - meter.area(now));
}

}  // namespace

NodeDraw::NodeDraw(Simulation& simulation)
    : rated(simulation.get<RatedPower>()),
      simulation_(simulation),
      in_ledger_(simulation.get<CorePower>()),
      cores_per_node_(simulation.get<Machine>().cores_per_node),
      nodes_(simulation.get<Machine>().nodes),
      idle_(simulation.window.meter()),
      active_(simulation.window.meter()) {
    Machine& machine = simulation.get<Machine>();
    for (NodeId node = 0; node < machine.nodes; ++node) {
        for (std::uint32_t index = 0; index < cores_per_node_; ++index)
            cores_.push_back({&machine.core(node, index)});
    }
    simulation.get<NodesUp>().observers.push_back([this](NodeId node, bool up) {
        settle(node);
        nodes_[node].up = up;
    });
    simulation.window.before_reading([this] { enter_in_ledger(); });
}

std::span<NodeDraw::OfCore> NodeDraw::cores_of(NodeId node) {
    return std::span(cores_).subspan(node * cores_per_node_, cores_per_node_);
}

NodeDraw::OfCore& NodeDraw::settled(const Core& core) {
    OfCore& own = cores_of(core.node)[core.index];
    settle(own);
    return own;
}

void NodeDraw::settle(OfCore& own) {
    const Time now = simulation_.now(), busy = own.core->busy_time(now);
    own.active += double(busy - std::exchange(own.busy, busy)) * own.scale.active;
    const Time elapsed = now - std::exchange(own.since, now);
    if (nodes_[own.core->node].up) own.idle += double(elapsed) * own.scale.idle;
}

void NodeDraw::settle(NodeId node) {
    for (OfCore& each : cores_of(node)) settle(each);
    OfNode& own = nodes_[node];
    const Time elapsed = simulation_.now() - std::exchange(own.since, simulation_.now());
    if (own.up) own.time_up += elapsed;
}

void NodeDraw::set_scale(const Core& core, Scale scale) { settled(core).scale = scale; }

double NodeDraw::active_joules(const Core& core) {
    return settled(core).active * in_ledger_.active / kSecond;
}

double NodeDraw::joules(NodeId node) {
    settle(node);
    double total = double(nodes_[node].time_up) * rated.node_idle;
    for (const OfCore& each : cores_of(node))
        total += each.idle * rated.core.idle + each.active * rated.core.active;
    return total / kSecond;
}

double NodeDraw::watts(NodeId node) {
    return watts_at(node, [this](const Core& core) { return cores_of(core.node)[core.index].scale; });
}

double NodeDraw::watts_at(NodeId node, const std::function<Scale(const Core&)>& scale_of) {
    if (!nodes_[node].up) return 0;
    double total = rated.node_idle;
    for (const OfCore& each : cores_of(node)) {
        const Scale scale = scale_of(*each.core);
        total += scale.idle * rated.core.idle + (is_busy(*each.core) ? scale.active * rated.core.active : 0);
    }
    return total;
}

void NodeDraw::enter_in_ledger() {
    double idle = 0, active = 0, idle_now = 0;
    for (OfCore& each : cores_) {
        settle(each);
        idle += each.idle;
        active += each.active;
        if (nodes_[each.core->node].up) idle_now += each.scale.idle;
    }
    set_reading(idle_, idle, idle_now, simulation_.now());
    set_reading(active_, active, 0, simulation_.now());
}

}  // namespace tailrace
