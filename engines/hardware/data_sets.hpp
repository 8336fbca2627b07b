// The data of every sandbox in the last-level caches. A mechanism that uses it needs "data sets".
//
// A compute step touches one data set at a time. It goes in chunks, each of which enters its misses in the
// cache of the core that it has, stalls for them and then works.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/instances.hpp"
#include "hardware/laps.hpp"
#include "hardware/miss_curve.hpp"
#include "hardware/warmth.hpp"

namespace tailrace {

using SetId = std::uint32_t;  // among those of a sandbox: its service's own by name, then those of `add`

class DataSets {
public:
    struct Set {
        std::string name;
        double bytes;
        const MissCurve* curve;
    };
    // Where a strand is in its compute step.
    struct Visit {
        SetId set;
        double touches_per_ns;
        Time left;  // the work until it goes on to the next set
    };
    // `work` emits work of the strand's `amount`, which touches nothing.
    using Preparation = std::function<void(Builder& builder, const std::function<void()>& work)>;
    using Observer = std::function<void(Strand& strand, SetId set, double touches)>;
    using MissObserver = std::function<void(Strand& strand, SetId set, double touches, double misses)>;

    DataSets(Simulation& simulation, const Value& parameters);

    const std::vector<Set>& of(ServiceId service) const { return layouts_[service]->sets; }
    SetId own_sets(ServiceId service) const { return layouts_[service]->own; }
    double line() const { return warmth_.line(); }
    // In nanoseconds: every touch takes the first, and a miss stalls for the second too.
    double hit_time() const { return hit_; }
    double miss_time() const { return warmth_.miss(kLlc); }
    // The smallest last-level cache, in bytes.
    double cache_bytes() const;

    // Gives every sandbox one more set, which its steps do not touch by themselves.
    void add(const std::string& name, double bytes);
    Visit visit(const Strand& strand) const;
    void set_visit(Strand& strand, Visit visit) const;
    // For a stage of `work`: whether it is that of a compute step.
    bool emitting_compute() const { return emitting_compute_; }

    // What comes before each chunk. The strand has a core before and after it.
    void prepare_by(Preparation preparation) { preparations_.push_back(std::move(preparation)); }
    // `observer` hears of each chunk as it begins, and may `Core::stall`.
    void on_touch(Observer observer) { observers_.push_back(std::move(observer)); }
    // The same, once the chunk has stalled for its misses as if all were to local memory.
    void on_miss(MissObserver observer) { miss_observers_.push_back(std::move(observer)); }

private:
    struct Phase {
        Time end;
        std::uint64_t sets;  // a bit for each
    };
    struct Layout {
        std::vector<Set> sets;
        SetId own;
        double touches_per_ns;
        Time visit;
        std::vector<Phase> phases;
    };
    struct Counts {
        double touches = 0, misses = 0;
    };

    Layout read_layout(const Value& group);
    SetId next_in_use(const Layout& layout, SetId from) const;
    void begin_step(Strand& strand, const std::string* set, std::int64_t touches);
    void emit_chunks(Builder& builder, const std::function<void()>& work);
    void begin_chunk(Strand& strand);
    double fetch(const Strand& strand, Occupancy& cache, SetId set, double touches);
    void declare_metrics();

    Simulation& simulation_;
    Warmth& warmth_;
    double hit_;  // nanoseconds
    Cause cause_;
    Local set_, rate_, left_;
    std::set<MissCurve> curves_;
    std::deque<Layout> of_groups_;
    std::vector<const Layout*> layouts_;  // by service
    ByInstance<SetId> turns_;
    std::vector<Counts> counts_;  // by service
    std::vector<Preparation> preparations_;
    std::vector<Observer> observers_;
    std::vector<MissObserver> miss_observers_;
    std::map<const Occupancy*, Laps> laps_;
    bool has_scans_, emitting_compute_ = false;
};

}  // namespace tailrace
