// A region that causes too many moves becomes global for good (Lee, Georgia Tech 2013, §3.6).
#include <algorithm>

#include "hardware/region_map.hpp"

namespace tailrace {
namespace {

class Globalization {
public:
    Globalization(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          map_(simulation.get<RegionMap>()),
          period_(parameters["period"].integer()),
          most_moves_(parameters["limit"].number() * double(period_) / kSecond),
          opened_(simulation.window.meter()) {
        map_.on_move.emplace_back([this](Strand& strand, SetId set) { count(*strand.instance, set); });
        const Description description{"regions.globalized", "Globalized regions", "",
                                      "Regions that have been made global since the run began."};
        simulation.measures.series(description, opened_);
        simulation.measures.metric(description, [this] { return double(opened_.level()); });
    }

private:
    struct Moves {
        std::int64_t period = 0;
        std::vector<double> by_region;
    };

    // A period is judged at the first move after it, which is the first that its outcome could change.
    void count(const Instance& instance, SetId set) {
        Moves& moves = moves_[instance];
        const std::vector<RegionMap::Entry>& entries = map_.of(instance);
        moves.by_region.resize(entries.size());
        if (const std::int64_t now = simulation_.now() / period_; std::exchange(moves.period, now) != now) {
            double all = 0;
            for (const double each : moves.by_region) all += each;
            if (all > most_moves_) {
                const auto worst =
                    std::size_t(std::ranges::max_element(moves.by_region) - moves.by_region.begin());
                map_.fix(instance, entries[worst].region, {});
                opened_.add(1, simulation_.now());
            }
            std::ranges::fill(moves.by_region, 0);
        }
        if (entries[set].caches.count) ++moves.by_region[entries[set].region];
    }

    Simulation& simulation_;
    RegionMap& map_;
    Time period_;
    double most_moves_;  // in a period
    ByInstance<Moves> moves_;
    Meter& opened_;
};

const Registration kRegistration("globalization", [](Simulation& simulation, const Value& parameters) {
    simulation.make<Globalization>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
