#include "platform/frequency_pools/pools.hpp"

#include <algorithm>

namespace tailrace {

void Pools::Pool::settle(Time now) {
    const auto strands = std::int64_t(cores.size() - idle.size()) + fresh.size() + resumed.size();
    report.demand += double(strands) * double(now - std::exchange(settled, now));
}

Pools::Pools(Simulation& simulation, const Value& parameters)
    : simulation_(simulation),
      machine_(simulation.get<Machine>()),
      frequencies_(simulation.get<Frequencies>()),
      profiles_(simulation.get<Profiles>()),
      change_time_(parameters["change_time"].integer()),
      boost_overdue_(parameters["boost_overdue"].flag()),
      counts_blocked_(parameters["count_blocked"].flag()),
      age_(simulation.kernel.local()),
      nodes_(machine_.nodes),
      cores_by_level_(frequencies_.nominal + 1),
      calls_by_level_(simulation),
      boosts_(simulation,
              {"frequency_pools.boosts", "Boosts", "",
               "Times that no pool would meet a call's deadline at its own frequency.", Better::kLower}),
      preemptions_(simulation, {"frequency_pools.preemptions", "Pre-emptions in pools", "",
                                "Times that a call gave its core to an older one that woke."}) {
    const Level nominal = frequencies_.nominal;
    const auto lag = [&](Level level) { return frequencies_.hertz(nominal) / frequencies_.hertz(level) - 1; };
    for (Level level = 0; level <= nominal; ++level)
        slowness_.push_back(level < nominal ? lag(level) / lag(0) : 0);
    for (NodeId node = 0; node < machine_.nodes; ++node) {
        std::deque<Pool>& pools = nodes_[node];
        for (const Value& level : parameters["levels"].list())
            pools.emplace_back(Level(level.integer()), nominal + 1, simulation.window.backlog());
        for (std::uint32_t index = 0; index < machine_.cores_per_node; ++index) {
            Pool& pool = pools[std::size_t{index} * pools.size() / machine_.cores_per_node];
            pool.cores.push_back(&machine_.core(node, index));
            pool.idle.push_back(pool.cores.back());
            pools_by_core_.push_back(&pool);
            cores_by_level_[pool.level].add(1, 0);
        }
    }
    simulation.when_installed([this] {
        machine_.for_each_core([this](Core& core) { frequencies_.set(core, pool_of(core)->level, {}); });
    });
    profiles_.observe(*this);
    machine_.on_vacate([this](Core&, Strand& strand) {
        if (Ticket* own = ticket(strand); own && own->pool) weigh(*own, false);
    });
    map_cores();
    simulation.programs.add_stage("dispatch", Layer::kPlatform, [this](auto&, Builder& builder, auto& inner) {
        builder.then([this](Strand& strand) {
            Ticket* own = ticket(strand);
            if (!own || !own->pool) return set_clock(*strand.core, pool_of(*strand.core)->level);
            own->core = strand.core;
            set_clock(*strand.core, own->ran_at = own->level);
        });
        inner();
    });
}

void Pools::map_cores() {
    Places places{"level", {}, std::vector<double>(cores_by_level_.size(), double(pools_by_core_.size()))};
    for (Level level = 0; level < cores_by_level_.size(); ++level)
        places.names.emplace_back(megahertz(frequencies_, level) + " MHz");
    simulation_.measures.heat_map({"frequency_pools.cores", "Frequency pools", "share",
                                   "The share of all cores that is in a pool of each frequency."},
                                  std::move(places), [this] {
                                      Window::Totals areas;
                                      for (const Gauge& cores : cores_by_level_)
                                          areas.push_back(double(cores.area(simulation_.now())));
                                      return areas;
                                  });
}

Pools::Ticket* Pools::ticket(const Strand& strand) {
    const Invocation* invocation = profiles_.invocation(strand);
    return invocation ? &tickets_.of(*invocation, *this) : nullptr;
}

// A caller chooses again when it is answered, since its callees may have used more or less than their time.
void Pools::began(Invocation& invocation, Invocation* caller, Strand&) {
    tickets_.of(invocation, *this).core = nullptr;
    if (caller) withdraw(*caller);
}

void Pools::ended(Invocation& invocation, Invocation* caller, bool completed) {
    withdraw(invocation);
    if (const Ticket& own = tickets_.of(invocation, *this); completed && own.core)
        calls_by_level_.add(invocation, own.ran_at);
    if (caller) withdraw(*caller);
}

void Pools::withdraw(const Invocation& invocation) {
    Ticket& own = tickets_.of(invocation, *this);
    if (!own.pool) return;
    simulation_.kernel.timers.cancel(own);
    file(own, -1);
    own.pool = nullptr;
}

void Pools::file(Ticket& ticket, int change) {
    Pool::Bucket& bucket = ticket.pool->by_level[ticket.level];
    change > 0 ? bucket.tickets.push_back(ticket) : ticket.unlink();
    bucket.fastest += change * ticket.fastest;
    bucket.slowest += change * ticket.slowest;
    if (ticket.fastest > 0) ticket.pool->with_work += change;
}

// Of a blocked call that has done most of its predicted run, the rest is taken for an error of prediction.
void Pools::weigh(Ticket& ticket, bool wants_core) {
    constexpr double kLongest = 1e13;  // so that the sums over a pool cannot overflow
    const Time now = simulation_.now();
    const double left = std::min(ticket.invocation->left(now).run, kLongest);
    const bool comes_back = counts_blocked_ && left > ticket.invocation->spent(now).run;
    const double run = wants_core ? std::max(left, 1.0) : comes_back ? left : 0;
    file(ticket, -1);
    ticket.fastest = to_time(run);
    ticket.slowest = to_time(run * frequencies_.stretch(0, ticket.invocation->service));
    file(ticket, 1);
}

// The predicted run of its calls, over its cores. With a core for each, none waits.
double Pools::wait_in(const Pool& pool, Level at_least) const {
    if (pool.with_work < std::int64_t(pool.cores.size())) return 0;
    double run = 0;
    for (Level level = 0; level < pool.by_level.size(); ++level) {
        const Pool::Bucket& bucket = pool.by_level[level];
        run += double(bucket.fastest) +
               slowness_[std::max(level, at_least)] * double(bucket.slowest - bucket.fastest);
    }
    return run / double(pool.cores.size());
}

Pools::Choice Pools::choose(const Race& race, NodeId node) {
    Choice best;
    const auto consider = [&](Pool& pool, std::optional<Level> level, double wait) {
        if (!level) return;
        if (!best.pool || race.cheaper(*level, best.level) || (*level == best.level && wait <= best.wait))
            best = {&pool, *level, wait};
    };
    std::deque<Pool>& pools = nodes_[node];
    for (Pool& pool : pools)
        if (const double wait = wait_in(pool, 0); race.fits(pool.level, wait))
            consider(pool, pool.level, wait);
    if (best.pool) return best;
    for (Pool& pool : pools) {  // a boost for this call alone
        const double wait = wait_in(pool, 0);
        consider(pool, race.cheapest(pool.level + 1, [wait](Level) { return wait; }), wait);
    }
    if (best.pool) return best;
    for (Pool& pool : pools) {  // and for those ahead of it
        const auto level = race.cheapest(pool.level, [&](Level all_at) { return wait_in(pool, all_at); });
        consider(pool, level, level ? wait_in(pool, *level) : 0);
    }
    if (!best.pool) {
        const Level nominal = frequencies_.nominal;
        for (Pool& pool : pools) consider(pool, nominal, wait_in(pool, race.has_deadline ? nominal : 0));
    }
    if (race.has_deadline && best.wait > 0) raise_all(*best.pool, best.level);
    return best;
}

void Pools::issue(Ticket& ticket, const Invocation& invocation, NodeId node) {
    const Time now = simulation_.now();
    const Race race(frequencies_, invocation, now);
    const auto [pool, level, wait] = choose(race, node);
    ticket.invocation = &invocation;
    ticket.pool = pool;
    ticket.level = level;
    ticket.fastest = ticket.slowest = 0;
    file(ticket, 1);
    if (!race.has_deadline) return;
    ++pool->report.calls;
    if (level > pool->level) {
        ++pool->report.boosted;
        boosts_.add(simulation_.window);
    } else {
        pool->report.too_fast +=
            race.cheapest(0, [after = wait](Level) { return after; }).value_or(level) < level;
    }
    if (boost_overdue_ && level < frequencies_.nominal)
        simulation_.kernel.timers.arm(ticket, std::max(invocation.deadline, now) + kRoundingSlack);
}

void Pools::raise_all(Pool& pool, Level level) {
    for (Level lower = 0; lower < level; ++lower)
        pool.by_level[lower].tickets.for_each([&](Ticket& each) { raise(each, level); });
}

void Pools::raise(Ticket& ticket, Level level) {
    file(ticket, -1);
    ticket.level = level;
    file(ticket, 1);
    const Core* core = ticket.core;
    if (core && core->holder && profiles_.invocation(*core->holder) == ticket.invocation)
        set_clock(*core, level);
}

Pools::Pool& Pools::pool_without_deadline(NodeId node) {
    std::deque<Pool>& pools = nodes_[node];
    const auto crowding = [](const Pool& pool) {
        return pool.idle.empty()
                   ? double(1 + pool.fresh.size() + pool.resumed.size()) / double(pool.cores.size())
                   : 0;
    };
    return *std::min_element(pools.begin(), pools.end(),
                             [&](auto& one, auto& other) { return crowding(one) < crowding(other); });
}

// Work of no call is younger than any call.
void Pools::ready(Strand& strand) {
    const NodeId node = strand.instance->node;
    const Invocation* invocation = profiles_.invocation(strand);
    Ticket* own = ticket(strand);
    if (own && !own->pool) issue(*own, *invocation, node);
    if (own) weigh(*own, true);
    Pool& pool = own && own->pool->cores.front()->node == node ? *own->pool : pool_without_deadline(node);
    strand[age_] = invocation ? invocation->rank : INT64_MAX;
    if (on_use) on_use(node);
    pool.settle(strand.now());
    if (!pool.idle.empty()) {
        Core& core = *pool.idle.back();
        pool.idle.pop_back();
        return machine_.dispatch(core, strand);
    }
    if (!preempt_for(strand, pool)) enqueue(strand, own && own->core ? pool.resumed : pool.fresh);
}

// A stall cannot be interrupted, and work that ends at this instant need not be.
bool Pools::preempt_for(Strand& strand, Pool& pool) {
    const Strand* youngest = &strand;
    for (const Core* core : pool.cores) {
        if (core->holder && (*core->holder)[age_] > (*youngest)[age_] && core->working() &&
            to_time(double(strand.now() - core->stalls_end()) * core->speed()) < core->holder->amount)
            youngest = core->holder;
    }
    if (youngest == &strand) return false;
    Core& core = *youngest->core;
    Strand& loser = machine_.preempt(core);
    preemptions_.add(loser);
    if (Ticket* its = ticket(loser); its && its->pool) weigh(*its, true);
    enqueue(loser, pool.resumed);
    enqueue(strand, pool.resumed);
    serve(core, pool);
    return true;
}

void Pools::enqueue(Strand& strand, WaitList& queue) {
    queue.park_with_claim(strand, machine_.core_queue);
    queue.sort_last([this](const Strand& one, const Strand& other) { return one[age_] < other[age_]; });
}

void Pools::freed(Core& core) {
    Pool& pool = *pool_of(core);
    pool.settle(simulation_.now());
    serve(core, pool);
}

void Pools::serve(Core& core, Pool& pool) {
    if (pool.fresh.empty() && pool.resumed.empty()) {
        pool.idle.push_back(&core);
        return set_clock(core, pool.level);
    }
    const bool fresh = pool.resumed.empty() ||
                       (!pool.fresh.empty() && pool.fresh.first()[age_] < pool.resumed.first()[age_]);
    machine_.dispatch(core, (fresh ? pool.fresh : pool.resumed).take_first());
}

// Calls keep the level that they were promised.
void Pools::set_level(Pool& pool, Level level) {
    cores_by_level_[pool.level].add(-Wide(pool.cores.size()), simulation_.now());
    cores_by_level_[level].add(Wide(pool.cores.size()), simulation_.now());
    pool.level = level;
    for (const Core* core : pool.idle) set_clock(*core, level);
}

// A busy core first finishes its holder's stay.
void Pools::move_a_core(Pool& from, Pool& to) {
    from.settle(simulation_.now());
    to.settle(simulation_.now());
    const bool idle = !from.idle.empty();
    Core& core = *(idle ? from.idle.back() : from.cores.back());
    if (idle) from.idle.pop_back();
    std::erase(from.cores, &core);
    to.cores.push_back(&core);
    pool_of(core) = &to;
    cores_by_level_[from.level].add(-1, simulation_.now());
    cores_by_level_[to.level].add(1, simulation_.now());
    if (idle) serve(core, to);
}

namespace {

const Registration kRegistration("frequency_pools", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<Scheduler, Pools>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
