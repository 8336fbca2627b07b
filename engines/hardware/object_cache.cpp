#include "hardware/object_cache.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tailrace {

std::int64_t ObjectCache::bytes_of(std::uint64_t key) const {
    const auto found = buffers_.find(key);
    return found == buffers_.end() ? 0 : found->second.first.bytes + found->second.last.bytes;
}

std::int64_t ObjectCache::use(std::span<Use> buffers, std::int64_t unnamed, Time now) {
    std::int64_t added = unnamed, evicted = 0;
    for (Use& each : buffers) {  // out of the lists, they are pinned
        Buffer& buffer = buffers_[each.key];
        added += each.missing = each.bytes - take(buffer.first) - take(buffer.last);
    }
    while (size_ + added - evicted > capacity_) evicted += evict_oldest(size_ + added - evicted - capacity_);
    for (const Use& each : buffers) {
        Buffer& buffer = buffers_[each.key];
        const std::int64_t spared = policy_.once_first ? each.bytes - each.missing : 0;
        put(first_to_go_, buffer.first, each.bytes - spared);
        put(last_to_go_, buffer.last, spared);
    }
    unnamed_added_ += unnamed;
    size_ += added - evicted;
    gauge_.add(added - evicted, now);
    return evicted;
}

void ObjectCache::clear(Time now) {
    first_to_go_.for_each(take);
    last_to_go_.for_each(take);
    unnamed_evicted_ = unnamed_added_;
    gauge_.add(-std::exchange(size_, 0), now);
}

std::int64_t ObjectCache::take(Extent& extent) {
    if (extent.bytes > 0) extent.unlink();
    return std::exchange(extent.bytes, 0);
}

void ObjectCache::put(List<Extent>& list, Extent& extent, std::int64_t bytes) {
    extent.bytes = bytes;
    extent.unnamed_before = unnamed_added_;
    if (bytes > 0) list.push_back(extent);
}

std::int64_t ObjectCache::evict_oldest(std::int64_t wanted) {
    const Wide older = first_to_go_.empty() ? unnamed_added_ : first_to_go_.front().unnamed_before;
    if (older > unnamed_evicted_) {
        const auto bytes = std::int64_t(std::min<Wide>(wanted, older - unnamed_evicted_));
        unnamed_evicted_ += bytes;
        return bytes;
    }
    assert(!first_to_go_.empty() || !last_to_go_.empty());
    Extent& oldest = first_to_go_.empty() ? last_to_go_.front() : first_to_go_.front();
    const Wide whole_objects = Wide{(wanted - 1) / policy_.object_bytes + 1} * policy_.object_bytes;
    if (whole_objects >= oldest.bytes) return take(oldest);
    oldest.bytes -= std::int64_t(whole_objects);
    return std::int64_t(whole_objects);
}

}  // namespace tailrace
