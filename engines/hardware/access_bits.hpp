// The one scan of page tables. In each period of a sandbox's CPU time it shifts the access bit of every page
// into the page's history. A mechanism that uses it needs "access bits".
//
// Pages that are touched alike are a cohort, and a sample of them stands for all.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <vector>

#include "hardware/cpu_clocks.hpp"
#include "hardware/miss_curve.hpp"

namespace tailrace {

class AccessBits {
public:
    struct Cohort {
        double pages = 0;
        // How touches fall on them; a scan makes `touches_per_page` in a row.
        const MissCurve* curve = nullptr;
        double touches_per_page = 1;
        double touches = 0;  // since the last scan
        // From the hottest page to the coldest. The lowest bit is that of the last scan.
        std::array<std::uint32_t, 32> histories{};
    };
    // One mechanism's way to cut each sandbox's memory. The scan is paid once, for the one with most pages.
    using Cohorts = ByInstance<std::vector<Cohort>>;

    AccessBits(Simulation& simulation, const Value& parameters);

    const double page_bytes;

    Cohorts& add_cohorts() { return cuts_.emplace_back(); }
    // For a strand that is about to work on its core, before it adds to `touches`: stalls for the scans that
    // are due.
    void scan_if_due(Strand& strand);
    void on_scan(std::function<void(Strand&)> observer) { observers_.push_back(std::move(observer)); }

private:
    static void shift(Cohort& cohort, std::int64_t scans, Key key);

    Simulation& simulation_;
    CpuClocks& clocks_;
    Time period_;
    double per_page_;  // nanoseconds
    Cause cause_;
    std::deque<Cohorts> cuts_;
    ByInstance<std::int64_t> scans_;
    std::vector<std::function<void(Strand&)>> observers_;
};

}  // namespace tailrace
