#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tailrace {

// The latest touches of one cache, from which a scan learns how much comes between two uses of its lines.
class Laps {
public:
    void add(std::uint64_t owner, double lines, double touches) {
        if (!log_.empty() && log_.back().owner == owner) return void(log_.back().touches += touches);
        if (log_.size() == 2 * kKept) log_.erase(log_.begin(), log_.begin() + kKept);
        log_.push_back({owner, lines, touches});
    }

    // The distinct lines of all owners since the scan's last lap began, or as far back as is known.
    double reuse_distance(std::uint64_t owner, double lines) {
        others_.clear();
        double own = 0, distance = lines;
        for (auto each = log_.rbegin(); each != log_.rend() && own < lines; ++each) {
            if (each->owner == owner) {
                own += each->touches;
                continue;
            }
            auto other = std::ranges::find(others_, each->owner, &Touches::owner);
            if (other == others_.end()) other = others_.insert(other, {each->owner, each->lines, 0});
            const double more = std::min(each->touches, other->lines - other->touches);
            other->touches += more;
            distance += more;
        }
        return distance;
    }

private:
    static constexpr std::ptrdiff_t kKept = 128;

    struct Touches {
        std::uint64_t owner;
        double lines, touches;
    };

    std::vector<Touches> log_, others_;
};

}  // namespace tailrace
