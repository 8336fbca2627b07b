// A memory that keeps buffers until it needs their room. A buffer is a run of objects that are used together
// and evicted one by one, so a use costs the same however many there are.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

#include "core/gauge.hpp"
#include "core/list.hpp"

namespace tailrace {

class ObjectCache {
public:
    struct Policy {
        std::int64_t object_bytes = INT64_MAX;
        bool once_first = false;  // what was used only once goes before all else; otherwise plain LRU
    };
    struct Use {
        std::uint64_t key;
        std::int64_t bytes;
        std::int64_t missing = 0;  // set by `use`
    };

    // `resident` follows its bytes, and may be shared by many caches.
    ObjectCache(std::int64_t capacity, Policy policy, Gauge& resident)
        : capacity_(capacity), policy_(policy), gauge_(resident) {}

    std::int64_t capacity() const { return capacity_; }
    std::int64_t size() const { return size_; }
    std::int64_t bytes_of(std::uint64_t key) const;

    // Makes the buffers resident together, with `unnamed` bytes that nobody will ask for again. All of that
    // must fit the capacity. Gives the bytes that it evicted.
    std::int64_t use(std::span<Use> buffers, std::int64_t unnamed, Time now);
    void clear(Time now);

private:
    // The objects of one buffer in one list. It is linked while it has any.
    struct Extent : Link<> {
        std::int64_t bytes = 0;
        Wide unnamed_before = 0;  // `unnamed_added_` when it was linked
    };
    struct Buffer {
        Extent first, last;
    };

    static std::int64_t take(Extent& extent);
    void put(List<Extent>& list, Extent& extent, std::int64_t bytes);
    std::int64_t evict_oldest(std::int64_t wanted);

    const std::int64_t capacity_;
    const Policy policy_;
    Gauge& gauge_;
    std::unordered_map<std::uint64_t, Buffer> buffers_;
    List<Extent> first_to_go_, last_to_go_;  // the least recently used in front
    // Unnamed bytes lie between the extents of `first_to_go_`, and need no records of their own.
    Wide unnamed_added_ = 0, unnamed_evicted_ = 0;
    std::int64_t size_ = 0;
};

}  // namespace tailrace
