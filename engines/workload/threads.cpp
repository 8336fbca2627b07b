#include "workload/threads.hpp"

#include <algorithm>

namespace tailrace {

namespace {

// Background work has no request.
void count(Tally& tally, const Strand& strand, const Window& window, double amount) {
    strand.request ? tally.add(strand, amount) : tally.add(window, amount);
}

}  // namespace

struct Threads::Leader final : Frame {
    Leader(Threads& owner, Team& of_team) : all(owner), team(of_team) {}
    // Those that are through have waited for the last. A round that is cut short counts for nothing.
    void unwind(Strand& strand) override {
        for (const Thread& thread : team.threads) {
            if (thread.rounds == team.rounds)
                count(all.thread_time_, strand, all.simulation_.window,
                      double(strand.now() - thread.counted));
        }
        all.teams_.give_back(team);
    }
    Threads& all;
    Team& team;
};

struct Threads::Member final : Frame {
    Member(Team& of_team, std::size_t in_team) : team(of_team), number(in_team) {}
    Thread& thread() const { return team.threads[number]; }
    Team& team;
    std::size_t number;
};

Threads::Threads(Simulation& simulation) : simulation_(simulation) {
    Measures& measures = simulation.measures;
    measures.metric({"threads.efficiency", "Parallel efficiency", "share",
                     "The compute of `threads` steps, over their threads × the time until the last one ends.",
                     Better::kHigher},
                    [this] { return Amount(compute_.total(), thread_time_.total()); });
    measures.metric({"threads.rounds", "Rounds of threads", "", "The rounds that all threads have ended."},
                    [this] { return rounds_.total(); });
    measures.metric({"threads.lagging_share", "Lagging rounds", "share",
                     "The rounds that end more than a round behind their team's leader. Barriers allow none.",
                     Better::kLower},
                    [this] { return Amount(lagging_.total(), rounds_.total()); });
}

void Threads::emit(Builder& builder, const Value& source, Key position,
                   const std::function<void(Builder&)>& emit_round) {
    const std::int64_t rounds = source["rounds"].integer();
    const Op*& program = simulation_.make<const Op*>();
    Builder each = builder.side_program(program);
    const Op& begin = each.then([rounds](Strand& strand) {
        const Member& member = strand.top<Member>();
        Thread& thread = member.thread();
        strand.key =
            member.team.key.with(member.number * std::uint64_t(rounds) + std::uint64_t(thread.rounds));
        thread.computed = computed(strand);
    });
    emit_round(each);
    each.then([this, rounds](Strand& strand, const Op* next) {
        end_round(strand);
        if (strand.top<Member>().thread().rounds < rounds) return next;
        strand.pop();
        return strand.finish();  // the join is the last barrier
    });
    if (const Value& spin_limit = source["spin_limit"]; !spin_limit.is_null())
        emit_barrier(each, spin_limit.integer());
    each.jump(begin);

    builder.then([this, position, rounds, &program, size = std::size_t(source["count"].integer())](
                     Strand& strand, const Op*) {
        Team& team = teams_.take();
        team.threads.clear();
        team.key = strand.key.with(position);
        team.rounds = rounds;
        team.leader = team.barriers = 0;
        team.arrived = 0;
        strand.push<Leader>(*this, team);
        Join& join = strand.push<Join>(strand, Join::Until::kAll);
        for (std::size_t number = 0; number < size; ++number) {
            Strand& child = join.fork(program);
            child.push<Member>(team, number);
            team.threads.push_back({&child, 0, 0, strand.now(), false});
        }
        return join.wait();
    });
    builder.then([](Strand& strand) { strand.unwind<Leader>(); });
}

void Threads::end_round(Strand& strand) {
    const Member& member = strand.top<Member>();
    Thread& thread = member.thread();
    member.team.leader = std::max(member.team.leader, ++thread.rounds);
    const Window& window = simulation_.window;
    count(compute_, strand, window, double(computed(strand) - thread.computed));
    count(thread_time_, strand, window, double(strand.now() - std::exchange(thread.counted, strand.now())));
    count(rounds_, strand, window, 1);
    count(lagging_, strand, window, thread.rounds < member.team.leader);
}

bool Threads::waits(const Strand& strand) {
    const Member& member = strand.top<Member>();
    return member.thread().rounds > member.team.barriers;
}

void Threads::emit_barrier(Builder& builder, Time spin_limit) {
    const Cause cause = simulation_.measures.cause(
        "barrier", "Barrier",
        "Waiting at a barrier, as far as the last thread's own causes do not replace it.");
    builder.then([this, cause](Strand& strand) {
        Team& team = strand.top<Member>().team;
        if (++team.arrived == team.threads.size()) open_barrier(team, strand, cause);
    });
    if (spin_limit > 0) {
        spinning_ = &simulation_.get<Spinning>();
        spinning_->emit(builder, spin_limit, cause, waits);
    }
    builder.then([cause](Strand& strand, const Op* next) {
        if (!waits(strand)) return next;
        const Member& member = strand.top<Member>();
        member.thread().blocked = true;
        return strand.park(member.team, cause);
    });
}

// The others take the ledger of the last, as a join does, so that it follows the critical path.
void Threads::open_barrier(Team& team, Strand& last, Cause cause) {
    team.arrived = 0;
    ++team.barriers;
    for (Thread& thread : team.threads) {
        Strand& strand = *thread.strand;
        if (&strand == &last) continue;
        if (std::exchange(thread.blocked, false)) {
            strand.copy_ledger(last);
            strand.wake();
        } else if (spinning_->end(strand, cause)) {
            strand.copy_ledger(last);
        }
    }
}

}  // namespace tailrace
