// The sockets (NUMA domains) and last-level caches of a node. Each has a run of neighbouring cores, as even
// as whole L2 groups allow.
#pragma once

#include <algorithm>
#include <cstdint>

#include "hardware/domains.hpp"

namespace tailrace {

class Topology {
public:
    explicit Topology(const Value& machine)
        : sockets(std::uint32_t(machine["sockets"].integer())),
          caches_per_socket(std::uint32_t(machine["caches_per_socket"].integer())),
          caches(sockets * caches_per_socket),
          cores_(std::uint64_t(machine["cores"].integer())),
          cores_per_l2_(std::uint64_t(machine["cores_per_l2"].integer())),
          l2s_((cores_ + cores_per_l2_ - 1) / cores_per_l2_) {}

    const std::uint32_t sockets, caches_per_socket, caches;  // in each node

    std::uint32_t cache_of(std::uint32_t core) const {
        return caches == 1 ? 0 : std::uint32_t(core / cores_per_l2_ * caches / l2s_);
    }
    std::uint32_t socket_of(std::uint32_t core) const { return cache_of(core) / caches_per_socket; }

    // Of `count` caches, from that one on.
    CoreRange cores_of_cache(std::uint32_t cache, std::uint32_t count = 1) const {
        return {first_core(cache), first_core(cache + count) - first_core(cache)};
    }
    CoreRange cores_of_socket(std::uint32_t socket) const {
        return cores_of_cache(socket * caches_per_socket, caches_per_socket);
    }

private:
    std::uint32_t first_core(std::uint32_t cache) const {
        return std::uint32_t(std::min(cores_, (cache * l2s_ + caches - 1) / caches * cores_per_l2_));
    }

    std::uint64_t cores_, cores_per_l2_, l2s_;
};

inline bool contains(CoreRange range, std::uint32_t core) { return core - range.first < range.count; }

}  // namespace tailrace
