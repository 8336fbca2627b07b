#include "platform/overclocks.hpp"

#include <algorithm>

#include "hardware/power_caps.hpp"

namespace tailrace {

Overclocks::Overclocks(Simulation& simulation, const Value& parameters)
    : calendar{parameters["day"].integer(), parameters["weekdays"].integer(),
               parameters["weekend_days"].integer()},
      period(parameters["period"].integer()),
      turbo(simulation.get<Frequencies>().turbo),
      top(simulation.get<Frequencies>().top),
      simulation_(simulation),
      machine_(simulation.get<Machine>()),
      frequencies_(simulation.get<Frequencies>()),
      services_(simulation.get<Services>()),
      seats_(std::size_t{machine_.nodes} * machine_.cores_per_node),
      asking_(machine_.nodes),
      may_ask_(machine_.nodes),
      requests_(simulation, {"overclock.requests", "Requests to overclock", "",
                             "Times that a sandbox began to ask for a clock above turbo."}),
      asking_count_(simulation.window.meter()),
      overclocked_count_(simulation.window.meter()),
      asking_megahertz_(simulation.window.meter()),
      overclocked_by_service_(simulation.window.meters(services_.size())) {
    machine_.for_each_core([this](const Core& core) { frequencies_.set(core, turbo, {}); });
    simulation.get<Sandboxes>().on_new([this](Sandbox& sandbox) { begin(sandbox); });
    simulation.get<Instances>().on_stop([this](const Instance& instance) { end(of(instance)); });
    simulation.programs.add_stage("dispatch", Layer::kMeasurement,
                                  [this](auto&, Builder& builder, auto& inner) {
                                      builder.then([this](Strand& strand) { seat(strand); });
                                      inner();
                                  });
    machine_.on_vacate([this](Core& core, Strand&) {
        if (Seat& seat = seat_of(core); std::exchange(seat.busy, false)) change_busy(*seat.vm, -1);
    });
    simulation.when_installed([this] {
        if (PowerCaps* caps = simulation_.find<PowerCaps>()) {
            caps->on_bound([this](NodeId node) {
                for (Vm* vm : asking_[node]) recount(*vm);
            });
        }
    });
    declare_measures();
}

Overclocks::Vm& Overclocks::of(const Instance& instance) {
    while (instance.slot >= vms_.size()) vms_.emplace_back(*this);
    return vms_[instance.slot];
}

void Overclocks::begin(Sandbox& sandbox) {
    Vm& vm = of(sandbox);
    vm.sandbox = &sandbox;
    vm.cores =
        std::uint32_t(std::min<std::int64_t>(services_[sandbox.service].cores, machine_.cores_per_node));
    vm.level = vm.in_effect = turbo;
    vm.busy_lately = 0;
}

void Overclocks::end(Vm& vm) {
    set_level(vm, turbo, true);
    set_asking(vm, false, false);
    if (std::exchange(vm.may_ask, false)) may_ask_[vm.sandbox->node] -= vm.cores;
}

void Overclocks::let_ask(Vm& vm) {
    vm.may_ask = true;
    may_ask_[vm.sandbox->node] += vm.cores;
}

void Overclocks::seat(Strand& strand) {
    Seat& seat = seat_of(*strand.core);
    if (seat.busy) return;
    Vm& vm = of(*strand.instance);
    seat = {&vm, true};
    frequencies_.set(*strand.core, vm.in_effect, {});
    change_busy(vm, 1);
}

void Overclocks::change_busy(Vm& vm, int change) {
    vm.busy.add(change, simulation_.now());
    for (const auto& observer : busy_observers_) observer(vm, change);
}

void Overclocks::set_asking(Vm& vm, bool asks, bool scheduled) {
    if (asks == vm.asks && scheduled == vm.scheduled) return;
    if (asks && !vm.asks) requests_.add(simulation_.window);
    vm.asks = asks;
    vm.scheduled = scheduled;
    vm.refused_by = nullptr;
    std::vector<Vm*>& all = asking_[vm.sandbox->node];
    std::erase(all, &vm);
    if (asks) all.insert(scheduled ? std::ranges::find(all, false, &Vm::scheduled) : all.end(), &vm);
    if (!asks) set_level(vm, turbo);
    recount(vm);
}

void Overclocks::decide() {
    for (Guard* guard : guards_) guard->prepare();
    for (const std::vector<Vm*>& of_node : asking_) {
        for (Vm* vm : of_node) {
            if (overclocked(*vm) &&
                !std::ranges::all_of(guards_, [vm](Guard* each) { return each->keeps(*vm); }))
                set_level(*vm, turbo);
            if (overclocked(*vm)) continue;
            Level level = top;
            vm->refused_by = nullptr;
            for (Guard* guard : guards_) {
                level = std::min(level, guard->allows(*vm));
                if (level > turbo) continue;
                vm->refused_by = guard;
                break;
            }
            set_level(*vm, level);
        }
    }
}

bool Overclocks::running_out(const Vm& vm) const {
    return std::ranges::any_of(guards_, [&](Guard* each) { return each->running_out(vm); });
}

void Overclocks::set_level(Vm& vm, Level level, bool at_once) {
    if (const Level before = std::exchange(vm.level, level); before != level) {
        for (Guard* guard : guards_) guard->level_changed(vm, before);
    }
    Timers& timers = simulation_.kernel.timers;
    if (at_once || frequencies_.usual.delay == 0 || level == vm.in_effect) {
        timers.cancel(vm);
        take_effect(vm, at_once ? 0 : frequencies_.usual.stall);
    } else if (!vm.armed()) {
        timers.arm(vm, timers.now() + frequencies_.usual.delay);
    }
}

void Overclocks::take_effect(Vm& vm, Time stall) {
    if (std::exchange(vm.in_effect, vm.level) == vm.level) return;
    for (std::uint32_t index = 0; index < machine_.cores_per_node; ++index) {
        const Core& core = machine_.core(vm.sandbox->node, index);
        if (seat_of(core).vm == &vm) frequencies_.set(core, vm.level, {0, stall});
    }
    recount(vm);
}

void Overclocks::recount(Vm& vm) {
    const Time now = simulation_.now();
    const Level level = std::min(vm.in_effect, frequencies_.cap(machine_.core(vm.sandbox->node, 0)));
    const int overclocked = vm.asks && level > turbo;
    const Wide megahertz = vm.asks ? to_time(frequencies_.hertz(level) / 1e6) : 0;
    const int change = overclocked - std::exchange(vm.counted_as_overclocked, overclocked);
    overclocked_count_.add(change, now);
    overclocked_by_service_[vm.sandbox->service].add(change, now);
    asking_count_.add(vm.asks - std::exchange(vm.counted_as_asking, vm.asks), now);
    asking_megahertz_.add(megahertz - std::exchange(vm.counted_megahertz, megahertz), now);
}

void Overclocks::declare_measures() {
    Measures& measures = simulation_.measures;
    const Window& window = simulation_.window;
    const Description overclocked{"overclock.sandboxes", "Overclocked sandboxes", "",
                                  "Sandboxes that run above turbo, on average."};
    measures.metric(overclocked,
                    [this, &window] { return Amount(overclocked_count_.seconds(), window.seconds()); });
    measures.service_metric(overclocked, [this, &window](ServiceId service) {
        return Amount(overclocked_by_service_[service].seconds(), window.seconds());
    });
    measures.series(overclocked, overclocked_count_);
    measures.series({"overclock.asking", "Sandboxes that ask to overclock", "",
                     "Sandboxes that ask for a clock above turbo, whether or not they get it."},
                    asking_count_);
    measures.metric(
        {"overclock.granted_share", "Overclocking granted", "share",
         "The share of the time for which sandboxes ask that they run above turbo.", Better::kHigher},
        [this] { return Amount(overclocked_count_.seconds(), asking_count_.seconds()); });
    measures.metric({"overclock.asking_ghz", "Clock while asking", "GHz",
                     "The mean clock of the sandboxes that ask, under any cap.", Better::kHigher},
                    [this] { return Amount(asking_megahertz_.seconds() / 1e3, asking_count_.seconds()); });
}

}  // namespace tailrace
