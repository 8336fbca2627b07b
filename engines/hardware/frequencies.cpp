#include "hardware/frequencies.hpp"

#include <algorithm>

namespace tailrace {

Frequencies::Clock::Clock(Frequencies& of_model, Core& of_core)
    : Timer(Kind::kDaemon),
      model(of_model),
      core(of_core),
      level(model.nominal),
      asked(level),
      granted(level),
      cap(model.top) {}

Frequencies::Frequencies(Simulation& simulation, const Value& parameters)
    : nominal(Level(parameters["nominal"].integer())),
      turbo(Level(parameters["turbo"].integer())),
      top(Level(parameters["levels"].list().size() - 1)),
      cores_per_domain(std::uint32_t(parameters["cores_per_domain"].integer())),
      usual{parameters["delay"].integer(), parameters["stall"].integer()},
      simulation_(simulation),
      draw_(simulation.get<NodeDraw>()),
      cores_per_node_(simulation.get<Machine>().cores_per_node),
      nominal_speed_(simulation.get<Machine>().speed),
      cause_(simulation.measures.cause("frequency_change", "Frequency change",
                                       "On a core that has stopped to change its clock.")),
      memory_bound_(simulation.get<Services>().column(
          [](const Value& group) { return group["memory_bound"].number(); })),
      changes_(simulation, {"frequency.changes", "Frequency changes", "", "Changes of a domain's clock."}),
      busy_by_level_(top + 1),
      busy_megahertz_(simulation.window.meter()) {
    for (const Value& each : parameters["levels"].list())
        levels_.push_back({each["hertz"].number(), {each["idle"].number(), each["active"].number()}});
    Machine& machine = simulation.get<Machine>();
    for (NodeId node = 0; node < machine.nodes; ++node) {
        for (std::uint32_t index = 0; index < cores_per_node_; ++index)
            clocks_.emplace_back(*this, machine.core(node, index));
    }
    simulation.programs.add_stage("dispatch", Layer::kAction, [this](auto&, Builder& builder, auto& inner) {
        builder.then([this](Strand& strand) { seat(*strand.core); });
        inner();
    });
    machine.on_vacate([this](Core& core, Strand&) { of(core).seated = false; });
    machine.on_hand_over([this](Core& core, Strand&) { set_speed(of(core)); });
    declare_measures();
}

Level Frequencies::at_least(double hertz) const {
    Level level = 0;
    while (level < top && levels_[level].hertz < hertz) ++level;
    return level;
}

double Frequencies::stretch(Level level, ServiceId service) const {
    return 1 + (1 - memory_bound_[service]) * (hertz(nominal) / hertz(level) - 1);
}

double Frequencies::busy_watts(Level level) const {
    return idle_watts(level) + draw_.rated.core.active * levels_[level].scale.active;
}

double Frequencies::idle_watts(Level level) const {
    return draw_.rated.core.idle * levels_[level].scale.idle;
}

void Frequencies::set(const Core& core, Level level, Change change) {
    assert(level <= top);
    Clock& clock = of(core);
    if (std::exchange(clock.asked, level) == level && (change.delay > 0 || !clock.armed())) return;
    clock.coming_stall = change.stall;
    Timers& timers = simulation_.kernel.timers;
    if (change.delay > 0 && level != clock.granted) return timers.arm(clock, timers.now() + change.delay);
    timers.cancel(clock);
    take_effect(clock);
}

void Frequencies::take_effect(Clock& clock) {
    clock.granted = clock.asked;
    update_domain(clock.core, clock.coming_stall);
}

void Frequencies::set_cap(const Core& core, Level most) {
    if (std::exchange(of(core).cap, most) != most) update_domain(core, 0);
}

void Frequencies::set_cap(NodeId node, Level most) {
    const std::size_t first = node * cores_per_node_, end = first + cores_per_node_;
    for (std::size_t each = first; each < end; ++each) clocks_[each].cap = most;
    for (std::size_t each = first; each < end; each += cores_per_domain) update_domain(clocks_[each].core, 0);
}

// A node's last domain may be short of cores.
std::pair<std::size_t, std::size_t> Frequencies::domain_of(const Core& core) const {
    const std::size_t base = core.node * cores_per_node_, first = core.index - core.index % cores_per_domain;
    return {base + first, base + std::min(first + cores_per_domain, cores_per_node_)};
}

void Frequencies::update_domain(const Core& core, Time stall) {
    const auto [first, end] = domain_of(core);
    Level highest = 0, most = top;
    for (std::size_t each = first; each < end; ++each) {
        highest = std::max(highest, clocks_[each].granted);
        most = std::min(most, clocks_[each].cap);
    }
    const Level level = std::min(highest, most), before = clocks_[first].level;
    if (level == before) return;
    changes_.add(simulation_.window);
    for (std::size_t each = first; each < end; ++each) move(clocks_[each], level, stall);
    for (const auto& observer : observers_) {
        for (std::size_t each = first; each < end; ++each) observer(clocks_[each].core, before);
    }
}

void Frequencies::move(Clock& clock, Level level, Time stall) {
    Core& core = clock.core;
    enter_busy_time(clock);
    clock.level = level;
    draw_.set_scale(core, levels_[level].scale);
    clock.stalled_until = std::min(std::max(clock.stalled_until, simulation_.now()) + stall, kEndOfTime);
    if (!clock.seated) return;
    set_speed(clock);
    if (stall == 0) return;
    core.stall(cause_, stall);
    core.retime(core.speed());  // a running segment begins again, with the stall
}

void Frequencies::seat(Core& core) {
    Clock& clock = of(core);
    clock.seated = true;
    set_speed(clock);
    if (const Time left = clock.stalled_until - simulation_.now(); left > 0) core.stall(cause_, left);
}

void Frequencies::set_speed(const Clock& clock) {
    clock.core.retime(nominal_speed_ / stretch(clock.level, clock.core.holder->service));
}

double Frequencies::demand(NodeId node, Level most) {
    std::size_t domain_end = 0;
    Level highest = 0;
    return draw_.watts_at(node, [&](const Core& core) {
        if (const auto [first, end] = domain_of(core); std::exchange(domain_end, end) != end) {
            highest = 0;
            for (std::size_t each = first; each < end; ++each)
                highest = std::max(highest, clocks_[each].granted);
        }
        return levels_[std::min(highest, most)].scale;
    });
}

void Frequencies::enter_busy_time(Clock& clock) {
    const Time total = clock.core.busy_time(simulation_.now());
    const double busy = double(total - std::exchange(clock.busy, total));
    busy_by_level_[clock.level] += busy;
    busy_since_read_ += busy;
    cycles_since_read_ += busy * hertz(clock.level);
}

void Frequencies::enter_in_series() {
    double of_all = 0;
    for (Clock& each : clocks_) {
        enter_busy_time(each);
        of_all += hertz(each.level);
    }
    const double busy = std::exchange(busy_since_read_, 0), cycles = std::exchange(cycles_since_read_, 0);
    const double mean = busy > 0 ? cycles / busy : of_all / double(clocks_.size());
    const Time elapsed = simulation_.now() - std::exchange(read_at_, simulation_.now());
    mean_kilohertz_.add_area(Wide(mean / 1e3 * double(elapsed)));
    busy_megahertz_.add_area(Wide(cycles / 1e6));
}

void Frequencies::declare_measures() {
    Measures& measures = simulation_.measures;
    simulation_.window.before_reading([this] { enter_in_series(); });
    measures.metric({"frequency.mean_ghz", "Mean frequency", "GHz", "The mean clock of busy cores."},
                    [this, &busy = simulation_.get<Machine>().busy_cores()] {
                        return Amount(busy_megahertz_.seconds() / 1e3, busy.seconds());
                    });
    measures.series({"frequency_ghz", "Frequency", "GHz",
                     "The mean clock of busy cores; of all cores, while none is busy."},
                    mean_kilohertz_, 1e-6);
    Places places{"level", {}, std::vector<double>(levels_.size(), double(clocks_.size()))};
    for (const Point& each : levels_)
        places.names.emplace_back(std::to_string(to_time(each.hertz / 1e6)) + " MHz");
    measures.heat_map({"frequency.levels", "Time at each frequency", "share",
                       "The share of all cores that is busy at each frequency."},
                      std::move(places), [this] { return busy_by_level_; });
}

}  // namespace tailrace
