// Finds regions by sampling (Lee, Georgia Tech 2013, §2.3.2).
#include <algorithm>

#include "hardware/region_map.hpp"

namespace tailrace {
namespace {

class Regioning {
public:
    Regioning(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          sets_(simulation.get<DataSets>()),
          map_(simulation.get<RegionMap>()),
          clocks_(simulation.get<CpuClocks>()),
          declared_(parameters["declared"].flag()),
          period_(parameters["period"].integer()),
          phase_(to_time(double(period_) * parameters["share"].number())),
          merge_within_(parameters["merge_within"].integer()),
          fault_(to_time(simulation.get<Machine>().nanoseconds(parameters["fault"]))),
          most_moves_(parameters["abnormal_moves"].number() * double(period_) / kSecond),
          cause_(simulation.measures.cause("regioning", "Regioning",
                                           "Faults that show the host which data a thread goes on to.")),
          rounds_(simulation,
                  {"regions.regionings", "Regionings", "", "Times that a sandbox was regioned."}) {
        map_.regioned = true;
        sets_.on_touch([this](Strand& strand, SetId set, double touches) {
            if (touches > 0) touch(strand, set);
        });
        map_.on_move.emplace_back(
            [this](Strand& strand, SetId set) { ++of(*strand.instance).sets[set].moves; });
        simulation.programs.add_stage("compute", Layer::kWire, [this](auto&, Builder& builder, auto& inner) {
            inner();
            builder.then([this](Strand& strand) {
                const Strand*& watched = sandboxes_[*strand.instance].watched;
                if (watched == &strand) watched = nullptr;
            });
        });
    }

private:
    struct Seen {
        bool ever = false;
        double moves = 0;            // since the last regioning
        Time left_at = -kEndOfTime;  // in this phase
    };
    struct Sandbox {
        std::vector<Seen> sets;
        Time next = 0, phase_ends = 0;  // on its own clock
        bool in_phase = false;
        const Strand* watched = nullptr;
        SetId open = kNowhere, dissolved = kNowhere;
    };

    Sandbox& of(const Instance& instance) {
        Sandbox& sandbox = sandboxes_[instance];
        if (sandbox.sets.empty()) {
            sandbox.sets.resize(sets_.of(instance.service).size());
            sandbox.next = declared_ ? 0 : period_;
        }
        return sandbox;
    }

    void touch(Strand& strand, SetId set) {
        Sandbox& sandbox = of(*strand.instance);
        const Time used = clocks_.read(strand);
        if (sandbox.in_phase && used >= sandbox.phase_ends) end_phase(strand, sandbox);
        if (!sandbox.in_phase && used >= sandbox.next) {
            sandbox.next = used - used % period_ + period_;
            if (declared_) return place_declared(strand);
            sandbox.in_phase = true;
            sandbox.watched = nullptr;
            sandbox.open = kNowhere;
            sandbox.phase_ends = used + phase_;
        }
        if (sandbox.in_phase && set < sets_.own_sets(strand.instance->service)) watch(strand, sandbox, set);
    }

    // One thread is watched at a time, to the end of its step. Only its region is open, so any other faults.
    void watch(Strand& strand, Sandbox& sandbox, SetId set) {
        if (sandbox.watched && sandbox.watched != &strand) return;
        sandbox.watched = &strand;
        const std::vector<RegionMap::Entry>& entries = map_.of(*strand.instance);
        const SetId previous = std::exchange(sandbox.open, set);
        Seen& seen = sandbox.sets[set];
        seen.ever = true;
        if (previous == kNowhere) return strand.core->stall(cause_, fault_);
        if (entries[previous].region == entries[set].region) return;
        strand.core->stall(cause_, fault_);
        sandbox.sets[previous].left_at = strand.now();
        if (strand.now() - seen.left_at < merge_within_) map_.merge(*strand.instance, set, previous);
    }

    Caches here(const Strand& strand) const { return {map_.topology.cache_of(strand.core->index), 1}; }

    void place_declared(const Strand& strand) {
        for (const RegionMap::Region& region : map_.regions(*strand.instance)) {
            if (!region.caches.count) map_.place(*strand.instance, region.id, here(strand));
        }
        announce(*strand.instance);
    }

    void end_phase(const Strand& strand, Sandbox& sandbox) {
        const Instance& instance = *strand.instance;
        sandbox.in_phase = false;
        SetId unmapped = kNowhere, largest = kNowhere;
        for (const RegionMap::Region& region : map_.regions(instance)) {
            if (!region.caches.count && unmapped == kNowhere && sandbox.sets[region.id].ever)
                unmapped = region.id;
            if (region.caches.count && largest == kNowhere && region.id != sandbox.dissolved)
                largest = region.id;
        }
        if (unmapped != kNowhere) map_.place(instance, unmapped, here(strand));
        for (SetId set = 0; set < sets_.own_sets(instance.service); ++set) {
            const Seen seen = std::exchange(sandbox.sets[set], {sandbox.sets[set].ever});
            if (seen.moves <= most_moves_ || map_.of(instance)[set].fixed) continue;
            map_.take_out(instance, set);
            map_.place(instance, set, {});
        }
        announce(instance);
        dissolve(instance, sandbox.dissolved = largest);
    }

    // Its sets keep their cache, and the next phase shows whether they still belong together.
    void dissolve(const Instance& instance, SetId region) {
        const std::vector<RegionMap::Entry>& entries = map_.of(instance);
        for (auto set = SetId(entries.size()); set-- > 0;) {
            if (entries[set].region == region) map_.take_out(instance, set);
        }
    }

    void announce(const Instance& instance) {
        rounds_.add(simulation_.window);
        for (const auto& observer : map_.on_regioned) observer(instance);
    }

    Simulation& simulation_;
    DataSets& sets_;
    RegionMap& map_;
    CpuClocks& clocks_;
    bool declared_;
    Time period_, phase_, merge_within_, fault_;
    double most_moves_;  // in a period
    Cause cause_;
    ByInstance<Sandbox> sandboxes_;
    Tally rounds_;
};

const Registration kRegistration("regioning", [](Simulation& simulation, const Value& parameters) {
    simulation.make<Regioning>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
