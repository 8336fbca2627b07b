#include <algorithm>
#include <bit>

#include "hardware/megabytes.hpp"
#include "hardware/working_sets.hpp"

namespace tailrace {

AccessBits::AccessBits(Simulation& simulation, const Value& parameters)
    : page_bytes(parameters["page"].number()),
      simulation_(simulation),
      clocks_(simulation.get<CpuClocks>()),
      period_(parameters["period"].integer()),
      per_page_(simulation.get<Machine>().nanoseconds(parameters["per_page"])),
      cause_(simulation.measures.cause("page_scan", "Page scan", "Stalled while access bits are read.")) {}

void AccessBits::scan_if_due(Strand& strand) {
    constexpr Key kPurpose = Key().with("access bits");
    const Instance& instance = *strand.instance;
    const std::int64_t all = clocks_.read(strand) / period_, due = all - std::exchange(scans_[instance], all);
    if (due == 0) return;
    Key key = simulation_.seed.with(kPurpose).with(instance.serial).with(std::uint64_t(all));
    double most_pages = 0;
    for (Cohorts& cut : cuts_) {
        double pages = 0;
        for (Cohort& cohort : cut[instance]) {
            if (cohort.pages > 0) shift(cohort, due, key = key.with(0));
            pages += cohort.pages;
        }
        most_pages = std::max(most_pages, pages);
    }
    // Scans that fall due in one stall are paid as one, or those that outlast a period would breed.
    strand.core->stall(cause_, to_time(most_pages * per_page_));
    for (const auto& observer : observers_) observer(strand);
}

// A sampled page gets the mean touches of the pages that it stands for.
void AccessBits::shift(Cohort& cohort, std::int64_t scans, Key key) {
    const double touches = std::exchange(cohort.touches, 0) / double(scans);
    const double spacing = 1 / double(cohort.histories.size());
    double place = 0;
    for (std::uint32_t& history : cohort.histories) {
        const double each =
            touches * cohort.curve->touches_between(place, place + spacing) / spacing / cohort.pages;
        const double chance =
            cohort.curve->is_scan() ? each / cohort.touches_per_page : 1 - math::exp(-std::min(each, 50.0));
        for (std::int64_t scan = 0; scan < std::min<std::int64_t>(scans, 32); ++scan)
            history = history << 1 | std::uint32_t{(key = key.with(1)).uniform() <= chance};
        place += spacing;
    }
}

WorkingSets::WorkingSets(Simulation& simulation, AccessBits& bits, DataSets& sets)
    : simulation_(simulation),
      bits_(bits),
      sets_(sets),
      cohorts_(bits.add_cohorts()),
      total_(simulation.window.meter()) {
    sets.on_touch([this](Strand& strand, SetId set, double touches) { touch(strand, set, touches); });
    bits.on_scan([this](Strand& strand) { count(*strand.instance, bytes(*strand.instance)); });
    simulation.get<Instances>().on_stop([this](const Instance& instance) { count(instance, 0); });
    declare_megabytes(simulation,
                      {"access_bits.working_set_mb", "Working sets", "MB",
                       "The data in use in all sandboxes, as their access bits estimate it."},
                      total_);
}

// A page counts a quarter from 8 bits on, and a quarter more for each further 6, up to the whole.
double WorkingSets::bytes(const Instance& instance, SetId set) {
    const std::vector<AccessBits::Cohort>& cohorts = cohorts_[instance];
    if (set >= cohorts.size()) return 0;
    const AccessBits::Cohort& cohort = cohorts[set];
    int quarters = 0;
    for (const std::uint32_t history : cohort.histories)
        quarters += std::clamp((std::popcount(history) - 2) / 6, 0, 4);
    return quarters / 4.0 / double(cohort.histories.size()) * cohort.pages * bits_.page_bytes;
}

double WorkingSets::bytes(const Instance& instance) {
    double sum = 0;
    for (SetId set = 0; set < cohorts_[instance].size(); ++set) sum += bytes(instance, set);
    return sum;
}

void WorkingSets::touch(Strand& strand, SetId id, double touches) {
    bits_.scan_if_due(strand);
    if (touches == 0) return;
    std::vector<AccessBits::Cohort>& cohorts = cohorts_[*strand.instance];
    if (id >= cohorts.size()) cohorts.resize(id + 1);
    AccessBits::Cohort& cohort = cohorts[id];
    if (!cohort.curve) {
        const DataSets::Set& set = sets_.of(strand.instance->service)[id];
        const double pages = std::max(set.bytes / bits_.page_bytes, 1.0);
        cohort = {pages, set.curve, set.bytes / sets_.line() / pages};
    }
    cohort.touches += touches;
}

void WorkingSets::count(const Instance& instance, double bytes) {
    const std::int64_t now = to_time(bytes);
    total_.add(now - std::exchange(counted_[instance], now), simulation_.now());
}

namespace {

const Registration kRegistration("access_bits", [](Simulation& simulation, const Value& parameters) {
    AccessBits& bits = simulation.provide<AccessBits>(simulation, parameters);
    simulation.provide<WorkingSets>(simulation, bits, simulation.get<DataSets>());
});

}  // namespace
}  // namespace tailrace
