#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tailrace {

// A node's request queue in hardware.
struct QueueChunks {
    std::int64_t chunks, chunk_entries;

    // The entries of each sandbox: whole chunks in proportion to its cores, the rest by largest remainder.
    std::vector<std::int64_t> divide(const std::vector<std::int64_t>& cores) const {
        const std::int64_t all = std::accumulate(cores.begin(), cores.end(), std::int64_t{0});
        std::vector<std::int64_t> entries;
        std::vector<std::pair<std::int64_t, std::size_t>> shortfalls;
        std::int64_t left = chunks;
        for (const std::int64_t own : cores) {
            shortfalls.emplace_back(-(own * chunks % all), entries.size());
            entries.push_back(own * chunks / all * chunk_entries);
            left -= own * chunks / all;
        }
        std::sort(shortfalls.begin(), shortfalls.end());
        while (left > 0) entries[shortfalls[std::size_t(--left)].second] += chunk_entries;
        return entries;
    }
};

}  // namespace tailrace
