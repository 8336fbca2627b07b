// A pattern of page touches, as what it does to a memory that keeps the most recently used pages: the share
// of touches that miss, against the share of the touched pages that the memory holds.
#pragma once

#include <compare>
#include <vector>

#include "core/value.hpp"

namespace tailrace {

class MissCurve {
public:
    struct Reading {
        double misses;
        double reach;  // pages that may be added before `misses` has changed much
    };

    // A straight piece of the curve, from some point on.
    struct Slope {
        double misses;
        double fall;    // for each page that is added
        double length;  // pages
    };

    // From a `TouchPattern` of `pages.py`.
    explicit MissCurve(const Value& pattern);

    // With `held` of so many `pages` in the memory.
    Reading at(double held, double pages) const;

    // A piece that is no longer than `rounding` counts as passed.
    Slope slope(double held, double pages, double rounding) const;

    // The share of the touches that goes to pages between two places, from the hottest (0) to the coldest
    // (1).
    double touches_between(double from, double to) const { return on_hottest(to) - on_hottest(from); }

    // Every touch misses until all is held.
    bool is_scan() const { return points_.back().misses == 1; }

    auto operator<=>(const MissCurve&) const = default;

private:
    struct Point {
        double held, misses;
        auto operator<=>(const Point&) const = default;
    };

    void add_skewed(double hot_memory, double hot_touches);
    double on_hottest(double share) const;

    std::vector<Point> points_{{0, 1}};  // joined by straight lines
    Point hot_{0, 1};                    // of a skewed pattern: the misses if just its hot pages were held
};

}  // namespace tailrace
