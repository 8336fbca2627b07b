#include "platform/autoscalers/autoscaler.hpp"

#include <algorithm>

#include "platform/scale_out.hpp"

namespace tailrace {

namespace {

constexpr std::int64_t kMostReplicas = 1'000'000;  // as for a service's `replicas`

}  // namespace

Autoscaler::Autoscaler(Simulation& simulation, const Value& parameters, const Rules& rules)
    : Replicas(simulation, rules.queueing),
      period_(rules.period),
      scaled_(services_.column([](const Value& group) { return !group.has("threads"); })),
      states_(services_.size()),
      wanted_(simulation.window.meters(services_.size())),
      patience_([this] {
          if (simulation_.now() < settled_by_) simulation_.kernel.timers.arm(patience_, settled_by_);
      }),
      settling_time_(rules.settling_time + 3 * period_) {
    sandboxes_.watch();
    const auto least =
        services_.column([&, usual = parameters["min_replicas"].integer()](const Value& group) {
            return std::max(group["min_replicas"].integer_or(usual), rules.fewest_replicas);
        });
    for (ServiceId id = 0; id < services_.size(); ++id) {
        const std::int64_t most = services_[id].replicas;
        states_[id].least = scaled(id)         ? std::min(least[id], most)
                            : most == kNoLimit ? sandboxes_.nodes().size()
                                               : most;
        scaled(id) ? begin_with(id, states_[id].least) : fix(id, states_[id].least);
        count(id, states_[id].least);
    }
    declare_metrics();
    simulation.provide<ScaleOut>(
        ScaleOut{[this](ServiceId service) { return growing(service); },
                 [this](ServiceId service, Time kept_for) { return add_on_request(service, kept_for); }});
}

bool Autoscaler::add_on_request(ServiceId service, Time kept_for) {
    const std::int64_t replicas = wanted(service) + 1;
    if (!scaled(service) || bounded(service, replicas) < replicas) return false;
    states_[service].promised = replicas;
    states_[service].promised_until = simulation_.now() + kept_for;
    resize(service, replicas);
    return true;
}

std::int64_t Autoscaler::bounded(ServiceId service, std::int64_t count) const {
    return std::clamp(count, least(service), std::min(services_[service].replicas, kMostReplicas));
}

void Autoscaler::resize(ServiceId service, std::int64_t replicas) {
    if (replicas == wanted(service)) return;
    wake(service);
    count(service, replicas);
    scale(service, replicas);
}

void Autoscaler::start_from_zero(const Strand& strand) {
    count(strand.service, 1);
    add_for(strand);
}

void Autoscaler::count(ServiceId service, std::int64_t replicas) {
    wanted_[service].add(replicas - wanted_[service].level(), simulation_.now());
    std::int64_t& peak = states_[service].peak;
    if (simulation_.window.is_open()) {
        peak = std::max(peak, replicas);
    } else if (simulation_.window.length() == 0) {
        peak = replicas;
    }
}

void Autoscaler::rouse(ServiceId service) {
    Timers& timers = simulation_.kernel.timers;
    if (!patience_.armed()) timers.arm(patience_, settled_by_);
    if (std::exchange(states_[service].awake, true)) return;
    awake_.push_back(service);
    if (!clock_.armed()) timers.arm(clock_, (timers.now() / period_ + 1) * period_);
}

void Autoscaler::tick_all() {
    const auto number = std::size_t(simulation_.now() / period_);
    std::erase_if(awake_, [&](ServiceId service) {
        State& state = states_[service];
        if (simulation_.now() >= state.promised_until) state.promised = 0;
        return !(state.awake = tick(service, number) || state.promised > 0);
    });
    if (!awake_.empty()) simulation_.kernel.timers.arm(clock_, simulation_.now() + period_);
}

void Autoscaler::declare_metrics() {
    Measures& measures = simulation_.measures;
    const Description mean{"replicas.mean", "Mean replicas", "",
                           "The replicas that the autoscaler wants, ready or not, on average.",
                           Better::kLower};
    measures.service_metric(mean, [this](ServiceId service) {
        return Amount(wanted_[service].seconds(), simulation_.window.seconds());
    });
    measures.metric(mean, [this] {
        double seconds = 0;
        for (const Meter& meter : wanted_) seconds += meter.seconds();
        return Amount(seconds, simulation_.window.seconds());
    });
    measures.service_metric(
        {"replicas.peak", "Peak replicas", "", "The most that the autoscaler wants at once."},
        [this](ServiceId service) { return double(states_[service].peak); });
}

}  // namespace tailrace
