#include "hardware/occupancy.hpp"

#include <algorithm>
#include <bit>

namespace tailrace {

void Occupancy::refill(std::uint64_t owner, double entries, double hot) {
    constexpr double kNegligibleShare = 0.005;
    if (4 * owners_ >= 3 * holdings_.size()) make_room();
    Holding& holding = holdings_[slot_of(owner)];
    owners_ += !holding.owner;
    const double most = std::min(hot, capacity), kept = std::min(left_of(holding) + entries, most);
    holding = {owner, inserted_ += entries, float(kept), float(most * kNegligibleShare)};
}

void Occupancy::fetch(std::uint64_t owner, double misses, double hot) {
    const double free = std::min(misses, room()), evicting = misses - free;
    const double others = capacity - resident(owner) - free;
    filled_ += free;
    has_parts_ = true;
    refill(owner, 0, hot);
    Holding& holding = holdings_[slot_of(owner)];
    holding.entries =
        float(std::min(capacity - others * math::exp(-std::min(evicting / capacity, 50.0)), hot));
    holding.as_of = inserted_ += evicting;
}

void Occupancy::stream(std::uint64_t owner, double entries) {
    constexpr double kWipesAll = 50;  // capacities; more would only cost `inserted_` its precision
    entries = std::min(entries, kWipesAll * capacity);
    inserted_ += entries;
    if (holdings_.empty()) return;
    if (!has_parts_) return void(holdings_[slot_of(owner)].as_of += entries);
    for (std::size_t slot = first_slot(owner); holdings_[slot].owner;
         slot = (slot + 1) & (holdings_.size() - 1)) {
        if (serial_of(holdings_[slot].owner) == owner) holdings_[slot].as_of += entries;
    }
}

void Occupancy::make_room() {
    static thread_local std::vector<Holding> kept;
    kept.clear();
    for (const Holding& holding : holdings_) {
        if (left_of(holding) > holding.negligible) kept.push_back(holding);
    }
    owners_ = kept.size();
    holdings_.assign(std::bit_ceil(2 * owners_ + 4), {});
    for (const Holding& holding : kept) holdings_[slot_of(holding.owner)] = holding;
}

}  // namespace tailrace
