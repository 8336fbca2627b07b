// The delay that the platform adds to a request: its latency, less the causes that are its own.
#pragma once

#include <array>
#include <vector>

#include "core/histogram.hpp"
#include "core/simulation.hpp"

namespace tailrace {

// Declares a cause that is part of a request's own duration: work that its steps ask for, while it is being
// done. Any other cause is delay.
Cause own_cause(Simulation& simulation, const std::string& name, const std::string& label,
                const std::string& help);

class Delays {
public:
    explicit Delays(Simulation&) { buckets_[0].low = 0; }

    void leave_out(Cause cause);
    Time own_time(std::span<const Time> ledger) const {
        Time total = 0;
        for (const Cause cause : own_) total += ledger[std::size_t(cause)];
        return total;
    }
    void add(Time latency, std::span<const Time> ledger) {
        Time delay = latency;
        for (const Cause cause : own_) delay -= ledger[std::size_t(cause)];
        if (delay <= 0) {
            ++buckets_[0].count;
            return;
        }
        Bucket& bucket = buckets_[bucket_of(delay)];
        ++bucket.count;
        bucket.sum += double(delay);
        if (delay < bucket.low) [[unlikely]]
            bucket.low = delay;
        if (delay > bucket.high) [[unlikely]]
            bucket.high = delay;
    }
    // As that of a `LatencyHistogram` with one cause, which would take twice the instructions.
    Value result() const;
    // Their places among the causes.
    Value own_causes() const;

private:
    struct Bucket {
        std::int64_t count = 0;
        Time low = kEndOfTime, high = 0;
        double sum = 0;
    };

    std::vector<Cause> own_;
    std::array<Bucket, kDoublings * kSubBuckets> buckets_;
};

}  // namespace tailrace
