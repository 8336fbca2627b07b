// Each call's latency against its service's limit, as a controller can measure it once the call has ended.
#pragma once

#include <functional>
#include <vector>

#include "workload/delays.hpp"
#include "workload/services.hpp"

namespace tailrace {

class TailLimits {
public:
    using Observer = std::function<void(ServiceId, double share_of_limit)>;

    // Ask for it while mechanisms are installed.
    explicit TailLimits(Simulation& simulation);

    // Background work has no limit.
    void on_call(Observer observer) { observers_.push_back(std::move(observer)); }

private:
    struct Timed;
    struct Watched {
        Time limit;  // 0 for a multiple of each call's own duration
        double multiple;
        double calls = 0, misses = 0;
    };

    void end(Strand& strand, const Timed& timed, bool answered);

    const Delays& delays_;
    std::vector<Watched> services_;
    std::vector<Observer> observers_;
};

// Whether a percentile of some calls is above a threshold needs only two counts.
struct TailCount {
    void add(bool above) { ++calls, over += above; }
    bool above(double percentile) const {
        return double(calls - over) < percentile * double(calls) * (1 - 1e-12);
    }

    std::int64_t calls = 0, over = 0;
};

// That count for each service, over the last few whole periods of a controller.
class TailWindow {
public:
    // `thresholds` are shares of the limit, by service.
    TailWindow(Simulation& simulation, std::vector<double> thresholds, Time period, Time window);

    TailCount count(ServiceId service) const;

private:
    struct Period {
        Time number = -1;
        TailCount count;
    };

    const Simulation& simulation_;
    Time period_, periods_;
    std::vector<std::vector<Period>> rings_;  // by service, from its first call
};

}  // namespace tailrace
