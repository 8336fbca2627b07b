// What the access bits say of the size of each data set (Lee, Georgia Tech 2013, §2.4). It comes with them.
#pragma once

#include "hardware/access_bits.hpp"
#include "hardware/data_sets.hpp"

namespace tailrace {

class WorkingSets {
public:
    WorkingSets(Simulation& simulation, AccessBits& bits, DataSets& sets);

    double bytes(const Instance& instance, SetId set);
    double bytes(const Instance& instance);  // of all its sets
    // By set. One that has not been touched is missing, or has no pages.
    const std::vector<AccessBits::Cohort>& cohorts(const Instance& instance) { return cohorts_[instance]; }

private:
    void touch(Strand& strand, SetId set, double touches);
    void count(const Instance& instance, double bytes);

    Simulation& simulation_;
    AccessBits& bits_;
    DataSets& sets_;
    AccessBits::Cohorts& cohorts_;  // one for each set
    ByInstance<std::int64_t> counted_;
    Meter& total_;
};

}  // namespace tailrace
