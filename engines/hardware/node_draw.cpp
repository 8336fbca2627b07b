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
      active_(simulation.window.meter()),
      curve_(simulation.find<PowerCurve>()) {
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
    if (!curve_) return;
    simulation.programs.add_stage(
        "dispatch", Layer::kMeasurement, [this](auto&, Builder& builder, auto& inner) {
            builder.then([this](Strand& strand) { begin_period(strand.core->node); });
            inner();
        });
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
    const double saved = sleep_ ? sleep_->take_saving(*own.core, own.scale.idle * rated.core.idle) : 0;
    if (!nodes_[own.core->node].up) return;
    own.idle += std::max(double(elapsed) * own.scale.idle - (saved > 0 ? saved / rated.core.idle : 0), 0.0);
}

NodeDraw::Sums NodeDraw::settle(NodeId node) {
    Sums sums;
    for (OfCore& each : cores_of(node)) {
        settle(each);
        sums = {sums.busy + double(each.busy), sums.idle + each.idle, sums.active + each.active};
    }
    OfNode& own = nodes_[node];
    const Time elapsed = simulation_.now() - std::exchange(own.since, simulation_.now());
    if (own.up) own.time_up += elapsed;
    return sums;
}

// A period that has not ended counts at its load so far. That can fall, and energy is never given back.
double NodeDraw::active_time(NodeId node, const Sums& sums) {
    if (!curve_) return sums.active;
    OfNode& own = nodes_[node];
    const double capacity =
        double(std::max<Time>(simulation_.now() - period_start_, 1)) * double(cores_per_node_);
    const double gain = curve_->gain((sums.busy - own.at_period_start.busy) / capacity);
    own.active_told =
        std::max(own.active_told, own.active_before + gain * (sums.active - own.at_period_start.active));
    return own.active_told;
}

void NodeDraw::begin_period(NodeId node) {
    if (std::exchange(nodes_[node].in_period, true)) return;
    in_period_.push_back(node);
    if (period_end_.armed()) return;
    period_start_ = simulation_.now() - simulation_.now() % curve_->period;
    simulation_.kernel.timers.arm(period_end_, period_start_ + curve_->period);
}

void NodeDraw::end_period() {
    for (const NodeId node : in_period_) {
        OfNode& own = nodes_[node];
        const Sums sums = settle(node), before = std::exchange(own.at_period_start, sums);
        const double load = (sums.busy - before.busy) / (double(curve_->period) * double(cores_per_node_));
        own.active_before += curve_->gain(load) * (sums.active - before.active);
        own.in_period =
            std::ranges::any_of(cores_of(node), [](const OfCore& each) { return is_busy(*each.core); });
    }
    std::erase_if(in_period_, [this](NodeId node) { return !nodes_[node].in_period; });
    period_start_ = simulation_.now();
    if (!in_period_.empty()) simulation_.kernel.timers.arm(period_end_, period_start_ + curve_->period);
}

void NodeDraw::set_scale(const Core& core, Scale scale) { settled(core).scale = scale; }

double NodeDraw::active_joules(const Core& core) {
    return settled(core).active * in_ledger_.active / kSecond;
}

double NodeDraw::joules(NodeId node) {
    const Sums sums = settle(node);
    return (double(nodes_[node].time_up) * rated.node_idle + sums.idle * rated.core.idle +
            active_time(node, sums) * rated.core.active) /
           kSecond;
}

double NodeDraw::watts(NodeId node) {
    return watts_at(node, [this](const Core& core) { return cores_of(core.node)[core.index].scale; });
}

double NodeDraw::watts_at(NodeId node, const std::function<Scale(const Core&)>& scale_of) {
    if (!nodes_[node].up) return 0;
    double idle = rated.node_idle, active = 0, busy = 0;
    for (const OfCore& each : cores_of(node)) {
        const Scale scale = scale_of(*each.core);
        idle += idle_watts(*each.core, scale);
        if (!is_busy(*each.core)) continue;
        active += scale.active * rated.core.active;
        ++busy;
    }
    return idle + active * (curve_ ? curve_->gain(busy / double(cores_per_node_)) : 1);
}

double NodeDraw::idle_watts(const Core& core, Scale scale) const {
    const double awake = scale.idle * rated.core.idle;
    return sleep_ ? sleep_->watts(core, awake) : awake;
}

void NodeDraw::enter_in_ledger() {
    double idle = 0, active = 0, watts_now = 0;
    for (NodeId node = 0; node < nodes_.size(); ++node) {
        const Sums sums = settle(node);
        idle += sums.idle;
        active += active_time(node, sums);
        if (!nodes_[node].up) continue;
        for (const OfCore& each : cores_of(node)) watts_now += idle_watts(*each.core, each.scale);
    }
    set_reading(idle_, idle, watts_now > 0 ? watts_now / rated.core.idle : 0, simulation_.now());
    set_reading(active_, active, 0, simulation_.now());
}

}  // namespace tailrace
