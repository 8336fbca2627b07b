#include <algorithm>

#include "platform/rack.hpp"

namespace tailrace {
namespace {

class HostPolicy final : public HostChoice {
public:
    enum class Rule { kFillCurrent, kRoundRobin, kRandom, kLeastLoaded, kTogether };

    HostPolicy(Simulation& simulation, Rule rule)
        : rule_(rule), key_(simulation.seed.with("host choice")), turns_(simulation.get<Machine>().nodes) {}

    HostId choose(const Tenant& tenant, RackResource resource, const std::vector<HostId>& candidates,
                  const std::vector<RackAmounts>& free) override {
        if (rule_ == Rule::kRoundRobin) {
            HostId& turn = turns_[tenant.sandbox->node];
            const auto next = std::ranges::lower_bound(candidates, turn);
            return (turn = 1 + (next == candidates.end() ? candidates.front() : *next)) - 1;
        }
        // The best by the rule's score, with ties drawn at random.
        const Key key =
            key_.with(tenant.sandbox->serial).with(std::uint64_t(tenant.total[0] + tenant.total[1]));
        return std::ranges::max(candidates, {}, [&](HostId host) {
            const RackAmounts& held = tenant.held[host];
            const std::int64_t pull = rule_ == Rule::kFillCurrent ? host == tenant.last_host
                                      : rule_ == Rule::kTogether  ? held[kRackCores] + held[kRackSlices]
                                                                  : 0;
            const bool balances = rule_ == Rule::kLeastLoaded || rule_ == Rule::kTogether;
            return std::tuple(pull, balances ? free[host][resource] : 0, key.with(host).bits());
        });
    }

private:
    Rule rule_;
    Key key_;
    std::vector<HostId> turns_;  // by node
};

template <HostPolicy::Rule kRule>
void install_choice(Simulation& simulation, const Value&) {
    Rack::of(simulation).choice = &simulation.make<HostPolicy>(simulation, kRule);
}

const Registration kFillCurrent("fill_current_host", install_choice<HostPolicy::Rule::kFillCurrent>);
const Registration kRoundRobin("round_robin_host", install_choice<HostPolicy::Rule::kRoundRobin>);
const Registration kRandom("random_host", install_choice<HostPolicy::Rule::kRandom>);
const Registration kLeastLoaded("least_loaded_host", install_choice<HostPolicy::Rule::kLeastLoaded>);
const Registration kTogether("together_host", install_choice<HostPolicy::Rule::kTogether>);

}  // namespace
}  // namespace tailrace
