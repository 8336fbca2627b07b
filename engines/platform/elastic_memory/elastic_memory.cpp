#include "core/tally.hpp"
#include "hardware/fixed_quotas.hpp"
#include "hardware/hot_pages.hpp"
#include "platform/tail_limits.hpp"

namespace tailrace {
namespace {

class ElasticMemory {
public:
    // A step up (+1), a step down (-1) or none.
    using Policy = std::function<int(ElasticMemory&, const Instance&)>;

    ElasticMemory(Simulation& simulation, const Value& parameters, std::int64_t least, Policy policy)
        : simulation_(simulation),
          tiers_(simulation.get<MemoryTiers>()),
          hot_(simulation.get<HotPages>()),
          quotas_(simulation.get<FixedQuotas>()),
          step_(parameters["step"].integer()),
          least_(least),
          most_(parameters["most"].integer()),
          period_(parameters["period"].integer()),
          policy_(std::move(policy)),
          steps_(simulation, {"elastic_memory.steps", "Steps of fast memory", "",
                              "Times that a sandbox's quota of fast memory changed."}) {
        tiers_.on_enter([this](const Instance& instance) {
            sandboxes_[instance.serial] = &instance;
            plan();
        });
        simulation.get<Instances>().on_stop(
            [this](const Instance& instance) { sandboxes_.erase(instance.serial); });
    }

    int by_usage(const Instance& instance) {
        const std::int64_t hot = hot_.bytes(instance), quota = quotas_.of(instance);
        if (hot > quota) return 1;
        return std::max(hot, tiers_.fast_bytes(instance)) <= quota - step_ ? -1 : 0;
    }

private:
    void plan() {
        if (!sandboxes_.empty() && !timer_.armed())
            simulation_.kernel.timers.arm(timer_, (simulation_.now() / period_ + 1) * period_);
    }

    // Steps down come first, so that what they free can be given at once. The oldest sandbox is served first.
    void decide() {
        growing_.clear();
        for (const auto& [serial, instance] : sandboxes_) {
            const int direction = policy_(*this, *instance);
            if (direction > 0) growing_.push_back(instance);
            if (direction < 0)
                change(*instance,
                       -std::min(step_, std::max<std::int64_t>(quotas_.of(*instance) - least_, 0)));
        }
        for (const Instance* instance : growing_) {
            const std::int64_t more =
                std::min({step_, most_ - quotas_.of(*instance), quotas_.unheld(instance->node)});
            if (more > 0) change(*instance, more);
        }
        plan();
    }

    void change(const Instance& instance, std::int64_t bytes) {
        const std::int64_t before = quotas_.of(instance);
        quotas_.set(instance, before + bytes);
        if (quotas_.of(instance) != before) steps_.add(simulation_.window);
    }

    Simulation& simulation_;
    MemoryTiers& tiers_;
    HotPages& hot_;
    FixedQuotas& quotas_;
    std::int64_t step_, least_, most_;
    Time period_;
    Policy policy_;
    Tally steps_;
    std::map<std::uint64_t, const Instance*> sandboxes_;  // by serial
    std::vector<const Instance*> growing_;
    CallbackTimer timer_{[this] { decide(); }, Timer::Kind::kDaemon};
};

// Background work has no limit, so it goes by usage.
const Registration kMemoryByLatency("elastic_memory_latency", [](Simulation& simulation,
                                                                 const Value& parameters) {
    const Services& services = simulation.get<Services>();
    const Time period = parameters["period"].integer();
    const auto calls_over = [&](double share) {
        return &simulation.make<TailWindow>(simulation, std::vector<double>(services.size(), share), period,
                                            period);
    };
    const TailWindow *missed = calls_over(1), *close = calls_over(parameters["step_down_below"].number());
    const double percentile = parameters["percentile"].number();
    const auto background = services.column([](const Value& group) { return group.has("threads"); });
    simulation.make<ElasticMemory>(simulation, parameters, parameters["least"].integer(),
                                   [=](ElasticMemory& memory, const Instance& instance) {
                                       if (background[instance.service]) return memory.by_usage(instance);
                                       if (missed->count(instance.service).above(percentile)) return 1;
                                       return close->count(instance.service).above(percentile)
                                                  ? std::min(memory.by_usage(instance), 0)
                                                  : -1;
                                   });
});

const Registration kMemoryByUsage("elastic_memory_usage", [](Simulation& simulation,
                                                             const Value& parameters) {
    simulation.make<ElasticMemory>(simulation, parameters, parameters["least"].integer(),
                                   &ElasticMemory::by_usage);
});

const Registration kMemoryRamp("elastic_memory_ramp", [](Simulation& simulation, const Value& parameters) {
    simulation.make<ElasticMemory>(simulation, parameters, 0,
                                   [](ElasticMemory&, const Instance&) { return 1; });
});

}  // namespace
}  // namespace tailrace
