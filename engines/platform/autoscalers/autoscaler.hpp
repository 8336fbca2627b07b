// What the autoscalers share: bounds, a clock that ticks only for the services that are awake, and metrics.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "platform/replicas.hpp"

namespace tailrace {

// The highest of the counts that were noted less than a window ago.
class Highest {
public:
    std::int64_t with(std::int64_t count, Time now, Time window) {
        std::erase_if(kept_,
                      [=](const Note& note) { return note.count <= count || note.when <= now - window; });
        kept_.push_back({now, count});
        return kept_.front().count;
    }

private:
    struct Note {
        Time when;
        std::int64_t count;
    };
    std::vector<Note> kept_;
};

class Autoscaler : public Replicas {
protected:
    struct Rules {
        Queueing queueing;
        std::int64_t fewest_replicas;
        Time period;
        Time settling_time;  // the longest pause between two decisions under a steady load
    };

    Autoscaler(Simulation& simulation, const Value& parameters, const Rules& rules);

    // Calls `resize`, and says whether another tick could change anything before the service is next woken.
    virtual bool tick(ServiceId service, std::size_t number) = 0;

    // Background work is not scaled: it has its `replicas`, or one on each node.
    bool scaled(ServiceId service) const { return scaled_[service]; }
    std::int64_t least(ServiceId service) const {
        return std::max(states_[service].least, states_[service].promised);
    }
    bool growing(ServiceId service) const { return wanted(service) > ready(service); }
    std::int64_t bounded(ServiceId service, std::int64_t count) const;
    void resize(ServiceId service, std::int64_t count);
    void start_from_zero(const Strand& strand);
    void wake(ServiceId service) {
        settled_by_ = simulation_.now() + settling_time_;
        if (!states_[service].awake || !patience_.armed()) [[unlikely]]
            rouse(service);
    }

    // A ratio that is whole but for rounding stays so.
    static std::int64_t round_up(double count) {
        return std::int64_t(std::ceil(std::min(count * (1 - 1e-12), double(kNoLimit))));
    }

    const Time period_;

private:
    struct State {
        std::int64_t least = 0, peak = 0;
        std::int64_t promised = 0;  // to another mechanism, through `ScaleOut`
        Time promised_until = 0;
        bool awake = false;
    };

    bool add_on_request(ServiceId service, Time kept_for);
    void rouse(ServiceId service);
    void tick_all();
    void count(ServiceId service, std::int64_t replicas);
    void declare_metrics();

    std::vector<bool> scaled_;
    std::vector<State> states_;
    std::span<Meter> wanted_;
    std::vector<ServiceId> awake_;
    CallbackTimer clock_{[this] { tick_all(); }, Timer::Kind::kDaemon};
    // Keeps the run going while a tick may still help the calls that wait.
    CallbackTimer patience_;
    Time settling_time_, settled_by_ = 0;
};

}  // namespace tailrace
