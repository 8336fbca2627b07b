// Which data sets form a region, and which last-level caches each may be touched through. A mechanism that
// uses it needs "data sets".
#pragma once

#include "hardware/working_sets.hpp"

namespace tailrace {

// Neighbouring last-level caches of a node. None means any: the region is global.
struct Caches {
    std::uint32_t first = 0, count = 0;
};

class RegionMap {
public:
    struct Entry {
        SetId region;  // the lowest of its sets
        Caches caches;
        bool fixed = false;  // no policy merges it or gives it another cache
        double load = 0;     // the bytes that it counts for in its cache
    };
    struct Region {
        SetId id;
        Caches caches;
        double bytes;
    };

    explicit RegionMap(Simulation& simulation);

    const Topology& topology;
    bool regioned = false;  // a mechanism finds the regions of the services' own sets

    // By set. It lasts until another instance is asked for.
    std::vector<Entry>& of(const Instance& instance);
    // Those that are not fixed, the largest first. It lasts until the next call.
    const std::vector<Region>& regions(const Instance& instance);
    // The bytes of the regions that are local to it.
    double load(NodeId node, std::uint32_t cache) { return loads(node)[cache]; }

    void place(const Instance& instance, SetId region, Caches caches);
    void fix(const Instance& instance, SetId region, Caches caches);
    void merge(const Instance& instance, SetId one_set, SetId other_set);
    // The set is a region of its own, and keeps its caches.
    void take_out(const Instance& instance, SetId set);

    // Before an instance's entries are first read.
    std::vector<std::function<void(const Instance&)>> on_new;
    std::vector<std::function<void(const Instance&)>> on_regioned;
    // A strand sets out for the caches of that set.
    std::vector<std::function<void(Strand&, SetId)>> on_move;

private:
    std::vector<double>& loads(NodeId node);
    // As the access bits have it; without them, the true size.
    double bytes(const Instance& instance, SetId set);
    void enter(const Instance& instance, SetId set, Caches caches);

    Simulation& simulation_;
    DataSets& sets_;
    WorkingSets* estimates_ = nullptr;
    ByInstance<std::vector<Entry>> entries_;
    std::vector<std::vector<double>> loads_;
    std::vector<Region> regions_;
    Meter& local_bytes_;
};

}  // namespace tailrace
