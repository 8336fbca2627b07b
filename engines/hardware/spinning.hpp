#pragma once

#include "hardware/machine.hpp"
#include "workload/threads.hpp"

namespace tailrace {

// To a scheduler, a quota or a power meter, a thread that spins is at work.
class SpinningOnCores final : public Spinning {
public:
    explicit SpinningOnCores(const Machine& machine) : speed_(machine.speed) {}

    // It gets its core first, since on the way there a stage may put its `amount` out of the reach of `end`.
    void emit(Builder& builder, Time limit, Cause cause, Test waits) override {
        const auto work = [cause](Time amount) {
            return [=](Builder& body) {
                body.then([amount](Strand& strand) { strand.amount = amount; });
                Machine::work(body, cause);
            };
        };
        builder.only_if([waits](const Strand& strand) { return !strand.core && waits(strand); }, work(0));
        builder.only_if(waits, work(to_time(double(limit) * speed_)));
    }

    bool end(Strand& strand, Cause cause) override {
        if (strand.working != cause) return false;
        if (strand.core && strand.core->running()) {
            strand.core->cut_short();
            return true;
        }
        strand.amount = 0;
        return !strand.core;
    }

private:
    double speed_;
};

}  // namespace tailrace
