// The scheduler of a node whose cores form pools, each of one frequency.
#pragma once

#include "core/tally.hpp"
#include "platform/pacing.hpp"

namespace tailrace {

class Pools final : public Scheduler, private Profiles::Observer {
public:
    struct Pool;

    // An invocation's place in a pool, from its first need of a core until it calls, is answered or ends.
    struct Ticket final : Link<>, Timer {
        explicit Ticket(Pools& pools) : Timer(Kind::kDaemon), owner(pools) {}
        void fire() override { owner.raise(*this, owner.frequencies_.nominal); }

        Pools& owner;
        const Invocation* invocation = nullptr;
        Pool* pool = nullptr;
        Core* core = nullptr;  // that it had last
        Level level = 0, ran_at = 0;
        // The run that the pool expects of it, at the nominal and at the lowest level.
        Time fastest = 0, slowest = 0;
    };

    struct Pool {
        Pool(Level at, Level levels, Backlog& backlog)
            : level(at), by_level(levels), fresh(&backlog), resumed(&backlog) {}
        // Comes before each change in the number of strands that run or wait.
        void settle(Time now);

        struct Bucket {
            List<Ticket> tickets;
            Time fastest = 0, slowest = 0;
        };
        // Since the controller last looked.
        struct Report {
            double demand = 0;  // nanoseconds that strands ran or waited
            std::int64_t calls = 0, boosted = 0, too_fast = 0;
        };

        Level level;
        std::vector<Core*> cores, idle;
        std::vector<Bucket> by_level;
        std::int64_t with_work = 0;  // tickets that it expects to run
        WaitList fresh, resumed;     // both by age; apart, so that neither's strands pass many others
        Report report;
        Time settled = 0;
    };

    Pools(Simulation& simulation, const Value& parameters);

    void ready(Strand& strand) override;
    void freed(Core& core) override;

    // For a controller, from a timer. The pools of a node stay in the order of their levels.
    std::deque<Pool>& of(NodeId node) { return nodes_[node]; }
    void set_level(Pool& pool, Level level);
    void move_a_core(Pool& from, Pool& to);
    std::function<void(NodeId)> on_use;

private:
    struct Choice {
        Pool* pool = nullptr;
        Level level = 0;
        double wait = 0;
    };

    void began(Invocation& invocation, Invocation* caller, Strand&) override;
    void ended(Invocation& invocation, Invocation* caller, bool completed) override;

    Ticket* ticket(const Strand& strand);
    Pool& pool_without_deadline(NodeId node);
    Pool*& pool_of(const Core& core) {
        return pools_by_core_[std::size_t{core.node} * machine_.cores_per_node + core.index];
    }
    double wait_in(const Pool& pool, Level at_least) const;
    void issue(Ticket& ticket, const Invocation& invocation, NodeId node);
    Choice choose(const Race& race, NodeId node);
    void raise_all(Pool& pool, Level level);
    void raise(Ticket& ticket, Level level);
    void file(Ticket& ticket, int change);
    void weigh(Ticket& ticket, bool wants_core);
    void withdraw(const Invocation& invocation);
    bool preempt_for(Strand& strand, Pool& pool);
    void enqueue(Strand& strand, WaitList& queue);
    void map_cores();
    void serve(Core& core, Pool& pool);
    void set_clock(const Core& core, Level level) { frequencies_.set(core, level, {.stall = change_time_}); }

    Simulation& simulation_;
    Machine& machine_;
    Frequencies& frequencies_;
    Profiles& profiles_;
    Time change_time_;
    bool boost_overdue_, counts_blocked_;
    Local age_;
    std::vector<double> slowness_;  // by level: 0 at the nominal one, 1 at the lowest
    std::vector<std::deque<Pool>> nodes_;
    std::vector<Pool*> pools_by_core_;
    std::vector<Gauge> cores_by_level_;
    ByInvocation<Ticket> tickets_;
    CallsByLevel calls_by_level_;
    Tally boosts_, preemptions_;
};

}  // namespace tailrace
