#include "hardware/hot_pages.hpp"

#include "hardware/megabytes.hpp"

namespace tailrace {

static_assert(AccessBits::Cohort().histories.size() == PageBands::kCount);

HotPages::HotPages(Simulation& simulation, const Value& parameters)
    : simulation_(simulation),
      sets_(simulation.get<DataSets>()),
      working_sets_(simulation.get<WorkingSets>()),
      threshold_(parameters["threshold"].integer()),
      inactive_after_(parameters["inactive_after"].integer()),
      hot_(simulation.window.meter()) {
    simulation.get<DataSets>().on_touch([this](Strand& strand, SetId id, double touches) {
        if (touches == 0) return;
        Tracked& set = tracked(*strand.instance, id);
        if (std::exchange(set.touched, strand.now()) < 0) set.seen.fill(strand.now());
    });
    simulation.get<AccessBits>().on_scan([this](Strand& strand) { classify(*strand.instance); });
    simulation.get<Instances>().on_stop([this](const Instance& instance) { count(instance, 0); });
    declare_megabytes(
        simulation,
        {"hot_pages.hot_mb", "Hot pages", "MB", "The pages that were hot at each sandbox's last scan."},
        hot_);
}

HotPages::Tracked& HotPages::tracked(const Instance& instance, SetId set) {
    std::vector<Tracked>& sets = sandboxes_[instance].sets;
    if (set >= sets.size()) sets.resize(set + 1);
    return sets[set];
}

void HotPages::classify(const Instance& instance) {
    const std::vector<AccessBits::Cohort>& cohorts = working_sets_.cohorts(instance);
    for (SetId id = 0; id < cohorts.size(); ++id) {
        if (cohorts[id].pages == 0) continue;
        Tracked& set = tracked(instance, id);
        set.hot = set.in_last_scan = 0;
        for (std::size_t band = 0; band < PageBands::kCount; ++band) {
            const std::uint32_t history = cohorts[id].histories[band];
            set.hot |= PageBands::Mask{std::popcount(history) > threshold_} << band;
            set.in_last_scan |= (history & 1) << band;
            if (history & 1) set.seen[band] = set.touched;
        }
        if (const PageBands::Mask bands = set.hot & set.in_last_scan) {
            for (const Observer& observer : observers_) observer(instance, id, bands);
        }
    }
    count(instance, bytes(instance));
}

// Scans follow CPU time, and may lie far apart. Until the next, a band that the last one found touched counts
// as touched whenever its set is.
PageBands::Mask HotPages::active(const Instance& instance, SetId id) {
    const Tracked& set = tracked(instance, id);
    const Time since = simulation_.now() - inactive_after_;
    if (set.touched <= since) return 0;
    PageBands::Mask bands = set.in_last_scan;
    for (std::size_t band = 0; band < PageBands::kCount; ++band)
        bands |= PageBands::Mask{set.seen[band] > since} << band;
    return bands;
}

std::int64_t HotPages::bytes(const Instance& instance) {
    std::int64_t sum = 0;
    for (SetId id = 0; id < sandboxes_[instance].sets.size(); ++id) {
        const PageBands::Mask bands = active(instance, id) & tracked(instance, id).hot;
        sum += PageBands::of_whole(std::int64_t(sets_.of(instance.service)[id].bytes)).total(bands);
    }
    return sum;
}

void HotPages::count(const Instance& instance, std::int64_t hot) {
    hot_.add(hot - std::exchange(sandboxes_[instance].counted, hot), simulation_.now());
}

namespace {

const Registration kRegistration("hot_pages", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<HotPages>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
