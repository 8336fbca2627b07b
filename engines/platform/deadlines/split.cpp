#include "platform/deadlines/split.hpp"

#include <algorithm>
#include <tuple>

namespace tailrace {

namespace {

// Dynamic programming: a part of the graph is known by the choices that no other beats in both time and
// energy.
class Fronts {
public:
    struct Point {
        double time = 0, energy = 0;
        std::uint32_t first = 0, second = 0;  // the points that it joins; or a call and its option
        bool joins = true;
    };
    using Front = std::vector<std::uint32_t>;  // of points, from the fastest

    explicit Fronts(double budget) : budget_(budget) {}

    static Front nothing() { return {0}; }

    Front of_call(std::uint32_t call, const std::vector<Option>& options) {
        for (std::uint32_t option = 0; option < options.size(); ++option)
            candidates_.push_back({options[option].time, options[option].energy, call, option, false});
        return keep_best();
    }

    Front join(const Front& one, const Front& other, bool overlapping) {
        for (const std::uint32_t first : one) {
            for (const std::uint32_t second : other) {
                const Point &a = points_[first], &b = points_[second];
                candidates_.push_back({overlapping ? std::max(a.time, b.time) : a.time + b.time,
                                       a.energy + b.energy, first, second});
            }
        }
        return keep_best();
    }

    void write_options(std::uint32_t point, std::vector<std::uint32_t>& by_call) const {
        for (std::vector<std::uint32_t> open{point}; !open.empty();) {
            const std::uint32_t index = open.back();
            open.pop_back();
            const Point& each = points_[index];
            if (!each.joins) {
                by_call[each.first] = each.second;
            } else if (index > 0) {
                open.insert(open.end(), {each.first, each.second});
            }
        }
    }

private:
    static constexpr std::size_t kMostPoints = 32;

    Front keep_best() {
        std::sort(candidates_.begin(), candidates_.end(), [](const Point& a, const Point& b) {
            return std::tie(a.time, a.energy, a.first, a.second) <
                   std::tie(b.time, b.energy, b.first, b.second);
        });
        std::size_t best = 1;
        for (const Point& each : candidates_)
            if (each.time <= budget_ && each.energy < candidates_[best - 1].energy)
                candidates_[best++] = each;
        Front front(std::min(best, kMostPoints));
        for (std::size_t index = 0; index < front.size(); ++index) {
            front[index] = std::uint32_t(points_.size());
            points_.push_back(candidates_[index == 0 ? 0 : index * (best - 1) / (front.size() - 1)]);
        }
        candidates_.clear();
        return front;
    }

    double budget_;
    std::vector<Point> points_{Point()}, candidates_;
};

}  // namespace

CallGraph::CallGraph(const std::vector<MadeCall>& calls) : calls_(calls), groups_(calls.size()) {
    std::vector<std::uint32_t> uncalled;
    for (std::uint32_t call = 0; call < calls.size(); ++call) {
        const std::size_t first = uncalled.size() - calls[call].callees;
        std::vector<Group>& groups = groups_[call];
        for (std::size_t index = first; index < uncalled.size(); ++index) {
            const MadeCall& callee = calls[uncalled[index]];
            if (index == first || callee.group != calls[uncalled[index - 1]].group) groups.emplace_back();
            if (callee.lane >= groups.back().size()) groups.back().resize(callee.lane + 1);
            groups.back()[callee.lane].push_back(uncalled[index]);
        }
        uncalled.resize(first);
        uncalled.push_back(call);
    }
}

std::vector<double> CallGraph::spans(const std::vector<double>& own) const {
    std::vector<double> spans = own;
    for (std::size_t call = 0; call < spans.size(); ++call) {
        for (const Group& group : groups_[call]) {
            double slowest = 0;
            for (const Lane& lane : group) {
                double time = 0;
                for (const std::uint32_t callee : lane) time += spans[callee];
                slowest = std::max(slowest, time);
            }
            spans[call] += slowest;
        }
    }
    return spans;
}

std::vector<double> CallGraph::beginnings(const std::vector<double>& own) const {
    const std::vector<double> span = spans(own);
    std::vector<double> begins(own.size());
    for (std::size_t call = own.size(); call-- > 0;) {
        double reached = begins[call];
        for (const Group& group : groups_[call]) {
            const double from = reached;
            for (const Lane& lane : group) {
                double time = from;
                for (const std::uint32_t callee : lane) {
                    begins[callee] = time + calls_[callee].lead * own[call];
                    time += span[callee];
                }
                reached = std::max(reached, time);
            }
        }
    }
    return begins;
}

std::vector<std::uint32_t> CallGraph::cheapest(const std::vector<std::vector<Option>>& options,
                                               double budget) const {
    std::vector<std::uint32_t> chosen, fastest;
    std::vector<double> thrifty_times, fastest_times;
    for (const std::vector<Option>& of_call : options) {
        std::uint32_t best = 0;
        for (std::uint32_t option = 1; option < of_call.size(); ++option)
            if (of_call[option].energy < of_call[best].energy) best = option;
        chosen.push_back(best);
        fastest.push_back(std::uint32_t(of_call.size() - 1));
        thrifty_times.push_back(of_call[best].time);
        fastest_times.push_back(of_call.back().time);
    }
    if (length(thrifty_times) <= budget) return chosen;
    if (length(fastest_times) > budget) return fastest;

    Fronts fronts(budget);
    std::vector<Fronts::Front> whole(options.size());
    for (std::uint32_t call = 0; call < options.size(); ++call) {
        whole[call] = fronts.of_call(call, options[call]);
        for (const Group& group : groups_[call]) {
            Fronts::Front together = Fronts::nothing();
            for (const Lane& lane : group) {
                Fronts::Front in_turn = Fronts::nothing();
                for (const std::uint32_t callee : lane) in_turn = fronts.join(in_turn, whole[callee], false);
                together = fronts.join(together, in_turn, true);
            }
            whole[call] = fronts.join(whole[call], together, false);
        }
    }
    fronts.write_options(whole.back().back(), chosen);
    return chosen;
}

}  // namespace tailrace
