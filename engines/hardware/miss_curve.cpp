#include "hardware/miss_curve.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace tailrace {

MissCurve::MissCurve(const Value& pattern) {
    const std::string& kind = pattern["kind"].text();
    if (kind == "skewed") add_skewed(pattern["hot_memory"].number(), pattern["hot_touches"].number());
    if (kind == "curve") {
        for (const Value& point : pattern["points"].list())
            points_.push_back({point["local"].number(), point["misses"].number()});
    }
    if (points_.back().held < 1) points_.push_back({1, kind == "scan" ? 1.0 : 0.0});
}

// The memory holds the pages that the last so many touches have reached (Che, Tung and Wang, JSAC 2002).
void MissCurve::add_skewed(double hot_memory, double hot_touches) {
    const double hot_rate = hot_touches / hot_memory, cold_rate = (1 - hot_touches) / (1 - hot_memory);
    hot_ = hot_rate >= cold_rate ? Point{hot_memory, 1 - hot_touches} : Point{1 - hot_memory, hot_touches};
    for (double touches = 0.05 / std::max(hot_rate, cold_rate); touches * std::min(hot_rate, cold_rate) < 8;
         touches *= 1.1) {
        const double hot = math::exp(-std::min(hot_rate * touches, 100.0));
        const double cold = math::exp(-std::min(cold_rate * touches, 100.0));
        points_.push_back(
            {1 - hot_memory * hot - (1 - hot_memory) * cold, hot_touches * hot + (1 - hot_touches) * cold});
    }
}

MissCurve::Reading MissCurve::at(double held, double pages) const {
    constexpr double kMostChange = 0.2;
    if (held >= pages) return {0, 0};
    const double share = held / pages;
    const auto above = std::ranges::upper_bound(points_, share, {}, &Point::held);
    const Point &to = *above, &from = *(above - 1);
    const double left = to.held - share, fall = (from.misses - to.misses) / (to.held - from.held);
    const double misses = to.misses + fall * left, reach = std::max(left * pages, 1.0);
    return {misses, fall > 0 ? std::min(reach, kMostChange * misses / fall * pages) : reach};
}

// Touches that miss even when all is held fall evenly.
double MissCurve::on_hottest(double share) const {
    if (share >= 1) return 1;
    if (hot_.held == 0) return 1 - at(share, 1).misses + share * points_.back().misses;
    return share < hot_.held ? share / hot_.held * (1 - hot_.misses)
                             : 1 - hot_.misses * (1 - share) / (1 - hot_.held);
}

MissCurve::Slope MissCurve::slope(double held, double pages, double rounding) const {
    const auto above = std::ranges::upper_bound(points_, (held + rounding) / pages, {}, &Point::held);
    if (above == points_.end()) return {0, 0, 0};
    const Point &to = *above, &from = *(above - 1);
    const double length = to.held * pages - held,
                 fall = (from.misses - to.misses) / (to.held - from.held) / pages;
    return {to.misses + fall * length, fall, length};
}

}  // namespace tailrace
