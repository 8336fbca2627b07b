// Which pages the access bits show to be hot, and which still in use. A mechanism that uses it needs "hot
// pages".
#pragma once

#include "hardware/page_bands.hpp"
#include "hardware/working_sets.hpp"

namespace tailrace {

class HotPages {
public:
    using Observer = std::function<void(const Instance&, SetId, PageBands::Mask)>;

    HotPages(Simulation& simulation, const Value& parameters);

    // `observer` hears at each scan of the hot bands that it finds touched.
    void on_hot(Observer observer) { observers_.push_back(std::move(observer)); }
    PageBands::Mask active(const Instance& instance, SetId set);
    // Those that are hot and active.
    std::int64_t bytes(const Instance& instance);

private:
    struct Tracked {
        Time touched = -1;                           // the set as a whole
        std::array<Time, PageBands::kCount> seen{};  // when a scan last found each band touched
        PageBands::Mask hot = 0, in_last_scan = PageBands::kEvery;
    };
    struct OfSandbox {
        std::vector<Tracked> sets;
        std::int64_t counted = 0;
    };

    Tracked& tracked(const Instance& instance, SetId set);
    void classify(const Instance& instance);
    void count(const Instance& instance, std::int64_t hot);

    Simulation& simulation_;
    const DataSets& sets_;
    WorkingSets& working_sets_;
    std::int64_t threshold_;
    Time inactive_after_;
    ByInstance<OfSandbox> sandboxes_;
    std::vector<Observer> observers_;
    Meter& hot_;
};

}  // namespace tailrace
