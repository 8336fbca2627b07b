// Packs regions into last-level caches (Lee, Georgia Tech 2013, §2.2.1, §2.5.5).
#include "hardware/region_map.hpp"

namespace tailrace {
namespace {

class Assignment {
public:
    // `preferred` is by service, or empty. The first cache is then theirs alone.
    Assignment(Simulation& simulation, bool splits, std::vector<bool> preferred)
        : map_(simulation.get<RegionMap>()),
          cache_bytes_(simulation.get<DataSets>().cache_bytes()),
          splits_(splits),
          preferred_(std::move(preferred)) {
        map_.on_regioned.emplace_back([this](const Instance& instance) { assign(instance); });
    }

private:
    void assign(const Instance& instance) {
        const std::vector<RegionMap::Region>& regions = map_.regions(instance);
        double bytes = 0;
        for (const RegionMap::Region& region : regions) {
            bytes += region.bytes;
            map_.place(instance, region.id, {});
        }
        const bool apart = splits_ && bytes > cache_bytes_ && bytes <= cache_bytes_ * map_.topology.caches;
        std::uint32_t cache = kNowhere;
        for (const RegionMap::Region& region : regions) {
            if (!region.caches.count) continue;
            if (apart || cache == kNowhere) cache = emptiest(instance, region.caches.first);
            map_.place(instance, region.id, {cache, 1});
        }
    }

    // A region stays where it is unless another cache is emptier.
    std::uint32_t emptiest(const Instance& instance, std::uint32_t present) {
        if (!preferred_.empty() && preferred_[instance.service]) return 0;
        const std::uint32_t first = preferred_.empty() ? 0 : 1;
        std::uint32_t best = std::max(present, first);
        for (std::uint32_t cache = first; cache < map_.topology.caches; ++cache) {
            if (map_.load(instance.node, cache) < map_.load(instance.node, best)) best = cache;
        }
        return best;
    }

    RegionMap& map_;
    double cache_bytes_;
    bool splits_;
    std::vector<bool> preferred_;
};

const Registration kBalance("balance_caches", [](Simulation& simulation, const Value&) {
    simulation.make<Assignment>(simulation, false, std::vector<bool>{});
});
const Registration kUnify("unify_caches", [](Simulation& simulation, const Value&) {
    simulation.make<Assignment>(simulation, true, std::vector<bool>{});
});
const Registration kPrefer("prefer_cache", [](Simulation& simulation, const Value& parameters) {
    const auto is_preferred = [&name = parameters["preferred"].text()](const Value& group) {
        return group["name"].text() == name;
    };
    simulation.make<Assignment>(simulation, false, simulation.get<Services>().column(is_preferred));
});

}  // namespace
}  // namespace tailrace
