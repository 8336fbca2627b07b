// Which queued work an idle core of another last-level cache may steal (Lee, Georgia Tech 2013, §3.4).
#include <algorithm>

#include "hardware/confinement.hpp"
#include "hardware/region_map.hpp"

namespace tailrace {
namespace {

class Indiscriminate final : public Balancer {
public:
    explicit Indiscriminate(bool steals) : steals_(steals) {}
    bool may_take(const Strand&) override { return steals_; }

private:
    bool steals_;
};

// A mark belongs to a virtual CPU, so a new call has that with which its sandbox last left a core.
class Marks final : public Balancer {
public:
    Marks(Simulation& simulation, Time lifetime)
        : sandbox_(simulation.kernel.local()), left_(simulation.kernel.local()) {
        simulation.get<RegionMap>().on_move.emplace_back(
            [this, lifetime](Strand& strand, SetId) { mark(strand, lifetime); });
        simulation.get<CoreTime>().on_stay([this](Strand& strand, Time length) {
            mark(strand, last_[*strand.instance] = std::max<Time>(left(strand) - length, 0));
        });
    }

    bool may_take(const Strand& strand) override { return left(strand) == 0; }

private:
    Time left(const Strand& strand) {
        return std::uint64_t(strand[sandbox_]) == strand.instance->serial ? strand[left_]
                                                                          : last_[*strand.instance];
    }
    void mark(Strand& strand, Time time) const {
        strand[sandbox_] = std::int64_t(strand.instance->serial);
        strand[left_] = time;
    }

    Local sandbox_, left_;  // the time on cores that the mark still lasts, and the serial of its sandbox
    ByInstance<Time> last_;
};

const Registration kBlind("blind_balancer", [](Simulation& simulation, const Value&) {
    simulation.provide<Balancer, Indiscriminate>(true);
});
const Registration kWithinCaches("balancer_within_caches", [](Simulation& simulation, const Value&) {
    simulation.provide<Balancer, Indiscriminate>(false);
});
const Registration kOnce("mark_once_balancer", [](Simulation& simulation, const Value&) {
    simulation.provide<Balancer, Marks>(simulation, 1);
});
const Registration kTimed("mark_timed_balancer", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<Balancer, Marks>(simulation, parameters["mark_lasts"].integer());
});

}  // namespace
}  // namespace tailrace
