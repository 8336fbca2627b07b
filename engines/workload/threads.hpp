// The `threads` step: a team of threads that run the same steps, round after round, and meet at barriers.
#pragma once

#include <functional>
#include <vector>

#include "core/simulation.hpp"
#include "core/tally.hpp"

namespace tailrace {

// How a thread waits on a core. The hardware provides it.
class Spinning {
public:
    using Test = std::function<bool(const Strand&)>;

    virtual ~Spinning() = default;
    // A strand that `waits` gets a core and stays on it for `limit`, open to pre-emption like any work.
    virtual void emit(Builder& builder, Time limit, Cause cause, Test waits) = 0;
    // Ends that as soon as the strand is on a core. Gives whether its ledger is settled up to now.
    virtual bool end(Strand& strand, Cause cause) = 0;
};

class Threads {
public:
    explicit Threads(Simulation& simulation);

    // `emit_round` gives the steps of one round. The rounds draw as those of a `repeat` would, thread by
    // thread.
    void emit(Builder& builder, const Value& source, Key position,
              const std::function<void(Builder&)>& emit_round);

private:
    struct Thread {
        Strand* strand;
        std::int64_t rounds;  // that it has ended
        Time computed;        // what its ledger said of that when the round began
        Time counted;         // until when its time is in the efficiency
        bool blocked;
    };

    struct Team final : Blocker {
        void abandon(Strand&) override {}  // a team is cancelled as a whole

        std::vector<Thread> threads;
        Key key;
        std::int64_t rounds;            // of each thread
        std::int64_t leader, barriers;  // the most rounds of any thread; the barriers that have opened
        std::size_t arrived;
    };

    struct Leader;
    struct Member;

    static Time computed(Strand& strand) { return strand.ledger()[std::size_t(Cause{})]; }
    static bool waits(const Strand& strand);
    void end_round(Strand& strand);
    void emit_barrier(Builder& builder, Time spin_limit);
    void open_barrier(Team& team, Strand& last, Cause cause);

    Simulation& simulation_;
    Recycler<Team> teams_;
    Spinning* spinning_ = nullptr;
    Tally compute_, thread_time_, rounds_, lagging_;
};

}  // namespace tailrace
