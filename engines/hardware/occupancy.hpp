// What each instance has in one cache, TLB or predictor that they share. When others insert n entries into a
// structure of C, an instance keeps exp(-n / C) of its own: the mean under random replacement.
#pragma once

#include <cstdint>
#include <vector>

#include "core/math.hpp"

namespace tailrace {

class Occupancy {
public:
    explicit Occupancy(double entries) : capacity(entries) {}

    const double capacity;

    // An `owner` is an `Instance::serial`, or one of the 255 parts of an instance, which count from 0.
    static std::uint64_t part_of(std::uint64_t serial, std::uint64_t part) {
        return serial | (part + 1) << kPart;
    }
    double resident(std::uint64_t owner) const {
        return holdings_.empty() ? 0 : left_of(holdings_[slot_of(owner)]);
    }
    // The owner fetches entries of its hot set, which has `hot` in all.
    void refill(std::uint64_t owner, double entries, double hot);
    // The same for a set that may outgrow the structure: misses take the `room`, and then evict from all
    // owners in proportion, their own included.
    void fetch(std::uint64_t owner, double misses, double hot);
    double room() const { return capacity > inserted_ + filled_ ? capacity - inserted_ - filled_ : 0; }
    // The owner inserts entries that it will not use again. They evict only those of other instances.
    void stream(std::uint64_t owner, double entries);
    void flush() {
        holdings_.clear();
        owners_ = 0;
    }

private:
    static constexpr int kPart = 56;
    static std::uint64_t serial_of(std::uint64_t owner) { return owner & ((std::uint64_t{1} << kPart) - 1); }

    struct Holding {
        std::uint64_t owner = 0;
        double as_of = 0;  // `inserted_` when it had `entries`, plus its own insertions since
        float entries = 0, negligible = 0;
    };

    double left_of(const Holding& holding) const {
        if (!holding.owner || holding.as_of >= inserted_) return holding.entries;
        return holding.entries * math::exp((holding.as_of - inserted_) / capacity);
    }
    std::size_t first_slot(std::uint64_t owner) const {
        return serial_of(owner) * 0x9E3779B97F4A7C15 >> 40 & (holdings_.size() - 1);
    }
    // The owner's slot, or the free one that it would take.
    std::size_t slot_of(std::uint64_t owner) const {
        const std::size_t mask = holdings_.size() - 1;
        std::size_t slot = first_slot(owner);
        while (holdings_[slot].owner && holdings_[slot].owner != owner) slot = (slot + 1) & mask;
        return slot;
    }
    void make_room();

    // Open addressing. Owners with next to nothing left are dropped, so memory follows what the structure
    // can hold, not how many instances have used it.
    std::vector<Holding> holdings_;
    std::size_t owners_ = 0;
    double inserted_ = 0, filled_ = 0;  // with and without evicting
    bool has_parts_ = false;
};

}  // namespace tailrace
