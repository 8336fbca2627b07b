#include "hardware/fixed_quotas.hpp"
#include "hardware/megabytes.hpp"
#include "hardware/working_sets.hpp"

namespace tailrace {
namespace {

Meter& declare_held_memory(Simulation& simulation) {
    Meter& held = simulation.window.meter();
    declare_megabytes(simulation,
                      {"fast_quota.held_mb", "Fast memory held", "MB",
                       "The fast memory that quotas set aside, used or not.", Better::kLower},
                      held);
    simulation.measures.metric({"fast_quota.held_mb_s", "Fast memory held over time", "MB s",
                                "That, summed over the measured window.", Better::kLower},
                               [&held] { return held.seconds() / 1e6; });
    return held;
}

// A node's fast tier is divided among its sandboxes by their weights.
class WeightedQuotas {
public:
    explicit WeightedQuotas(Simulation& simulation)
        : simulation_(simulation),
          capacity_(simulation.get<MemoryTiers>().capacity),
          sums_(simulation.get<Machine>().nodes),
          held_(declare_held_memory(simulation)) {
        simulation.get<MemoryTiers>().quota = [this](const Instance& instance) {
            return std::int64_t(Wide{capacity_} * weights_[instance] /
                                std::max<Wide>(sums_[instance.node], 1));
        };
        simulation.get<Instances>().on_stop([this](const Instance& instance) { weigh(instance, 0); });
    }

    void weigh(const Instance& instance, std::int64_t weight) {
        Wide& sum = sums_[instance.node];
        const bool was_held = sum > 0;
        sum += weight - std::exchange(weights_[instance], weight);
        held_.add(capacity_ * ((sum > 0) - was_held), simulation_.now());
    }

private:
    Simulation& simulation_;
    std::int64_t capacity_;
    ByInstance<std::int64_t> weights_;
    std::vector<Wide> sums_;  // by node
    Meter& held_;
};

const Registration kStaticQuota("static_fast_quota", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<FixedQuotas>(simulation, parameters);
});

const Registration kQuotaByShares("fast_quota_shares", [](Simulation& simulation, const Value&) {
    WeightedQuotas& quotas = simulation.make<WeightedQuotas>(simulation);
    const auto weights =
        simulation.get<Services>().column([](const Value& group) { return group["fast_weight"].integer(); });
    simulation.get<MemoryTiers>().on_enter(
        [&quotas, weights](const Instance& instance) { quotas.weigh(instance, weights[instance.service]); });
});

const Registration kQuotaByWorkingSets("fast_quota_wss", [](Simulation& simulation, const Value&) {
    WeightedQuotas& quotas = simulation.make<WeightedQuotas>(simulation);
    simulation.get<AccessBits>().on_scan([&quotas, &sets = simulation.get<WorkingSets>()](Strand& strand) {
        quotas.weigh(*strand.instance, to_time(sets.bytes(*strand.instance)));
    });
});

}  // namespace

FixedQuotas::FixedQuotas(Simulation& simulation, const Value& parameters)
    : simulation_(simulation),
      services_(simulation.get<Services>()),
      sets_(simulation.get<DataSets>()),
      capacity_(simulation.get<MemoryTiers>().capacity),
      held_(simulation.get<Machine>().nodes),
      total_(declare_held_memory(simulation)) {
    MemoryTiers& tiers = simulation.get<MemoryTiers>();
    const auto sizes = services_.column([usual = parameters["size"].integer()](const Value& group) {
        return group["fast_memory"].integer_or(usual);
    });
    tiers.quota = [this](const Instance& instance) { return of(instance); };
    tiers.on_enter([this, sizes](const Instance& instance) { set(instance, sizes[instance.service]); });
    simulation.get<Instances>().on_stop([this](const Instance& instance) { set(instance, 0); });
}

void FixedQuotas::set(const Instance& instance, std::int64_t bytes) {
    double data = 0;
    for (const DataSets::Set& each : sets_.of(instance.service)) data += each.bytes;
    bytes = std::min(bytes, std::max(services_[instance.service].memory, to_time(data)));
    std::int64_t& held = held_[instance.node];
    const std::int64_t before = std::min(held, capacity_);
    held += bytes - std::exchange(quotas_[instance], bytes);
    total_.add(std::min(held, capacity_) - before, simulation_.now());
}

}  // namespace tailrace
