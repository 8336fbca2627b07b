// On-demand follows Linux's Documentation/admin-guide/pm/cpufreq.rst.
#include <algorithm>

#include "hardware/frequencies.hpp"

namespace tailrace {
namespace {

// Samples on a fixed phase, and leaves out a domain that is idle at the slowest level.
class OnDemand {
public:
    OnDemand(Simulation& simulation, const Value& parameters)
        : timers_(simulation.kernel.timers),
          frequencies_(simulation.get<Frequencies>()),
          period_(parameters["period"].integer()),
          up_threshold_(parameters["up_threshold"].number()) {
        Machine& machine = simulation.get<Machine>();
        for (NodeId node = 0; node < machine.nodes; ++node) {
            for (std::uint32_t index = 0; index < machine.cores_per_node; ++index) {
                if (index % frequencies_.cores_per_domain == 0) domains_.emplace_back();
                domains_.back().cores.push_back({&machine.core(node, index)});
            }
        }
        domains_per_node_ = domains_.size() / machine.nodes;
        for (Domain& each : domains_) watch(each);
        simulation.programs.add_stage("dispatch", Layer::kMeasurement,
                                      [this](auto&, Builder& builder, auto& inner) {
                                          builder.then([this](Strand& strand) { watch(*strand.core); });
                                          inner();
                                      });
    }

private:
    struct Sampled {
        const Core* core;
        Time busy = 0;
    };
    struct Domain {
        std::vector<Sampled> cores;
        bool watched = false;
    };

    void watch(const Core& core) {
        watch(domains_[core.node * domains_per_node_ + core.index / frequencies_.cores_per_domain]);
    }

    void watch(Domain& domain) {
        if (std::exchange(domain.watched, true)) return;
        const Time now = timers_.now();
        for (Sampled& each : domain.cores) each.busy = each.core->busy_time(now);
        watched_.push_back(&domain);
        if (!tick_.armed()) timers_.arm(tick_, now - now % period_ + period_);
    }

    void sample_all() {
        for (Domain* each : watched_) sample(*each);
        std::erase_if(watched_, [](const Domain* each) { return !each->watched; });
        if (!watched_.empty()) timers_.arm(tick_, timers_.now() + period_);
    }

    void sample(Domain& domain) {
        Time busiest = 0;
        domain.watched = false;
        for (Sampled& each : domain.cores) {
            const Time busy = each.core->busy_time(timers_.now());
            busiest = std::max(busiest, busy - std::exchange(each.busy, busy));
            domain.watched |= is_busy(*each.core);
        }
        const Level level = level_for(double(busiest) / double(period_));
        for (const Sampled& each : domain.cores) frequencies_.set(*each.core, level);
        domain.watched |= level > 0;
    }

    // The nearest level, and of two the faster.
    Level level_for(double load) const {
        if (load > up_threshold_) return frequencies_.turbo;
        const double slowest = frequencies_.hertz(0);
        const double target = slowest + load * (frequencies_.hertz(frequencies_.turbo) - slowest);
        const Level above = std::min(frequencies_.at_least(target), frequencies_.turbo);
        if (above == 0) return 0;
        return target - frequencies_.hertz(above - 1) < frequencies_.hertz(above) - target ? above - 1
                                                                                           : above;
    }

    Timers& timers_;
    Frequencies& frequencies_;
    const Time period_;
    const double up_threshold_;
    std::vector<Domain> domains_;
    std::size_t domains_per_node_;
    std::vector<Domain*> watched_;
    CallbackTimer tick_{[this] { sample_all(); }, Timer::Kind::kDaemon};
};

const Registration kFixed("fixed_governor", [](Simulation& simulation, const Value& parameters) {
    Frequencies& frequencies = simulation.get<Frequencies>();
    const auto level = Level(parameters["level"].integer());
    simulation.get<Machine>().for_each_core([&](const Core& core) { frequencies.set(core, level, {}); });
});

const Registration kOnDemand("ondemand_governor", [](Simulation& simulation, const Value& parameters) {
    simulation.make<OnDemand>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
