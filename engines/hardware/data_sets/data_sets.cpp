#include "hardware/data_sets.hpp"

#include <algorithm>
#include <bit>

namespace tailrace {

namespace {

// What is left of a piece of work.
struct Piece final : Frame {
    explicit Piece(Time work) : left(work) {}
    Time left;
};

}  // namespace

DataSets::DataSets(Simulation& simulation, const Value& parameters)
    : simulation_(simulation),
      warmth_(simulation.get<Warmth>()),
      hit_(simulation.get<Machine>().nanoseconds(parameters["hit"])),
      cause_(simulation.measures.cause("cache_miss", "Cache misses",
                                       "Stalled for data that the last-level cache does not hold.")),
      set_(simulation.kernel.local()),
      rate_(simulation.kernel.local()),
      left_(simulation.kernel.local()),
      layouts_(simulation.get<Services>().column([this](const Value& group) -> const Layout* {
          return &of_groups_.emplace_back(read_layout(group));
      })),
      counts_(layouts_.size()),
      has_scans_(std::ranges::any_of(curves_, &MissCurve::is_scan)) {
    // The step is read outside the stages that cut it into pieces, and chunked inside them.
    simulation.programs.add_stage(
        "compute", Layer::kWire, [this](const Step& step, Builder& builder, auto& inner) {
            const Value *set = step.given("data_set"), *touches = step.given("data_touches");
            builder.then([this, name = set ? &set->text() : nullptr,
                          count = touches ? touches->integer() : -1](Strand& strand) {
                begin_step(strand, name, count);
            });
            emitting_compute_ = true;
            inner();
            emitting_compute_ = false;
        });
    simulation.programs.add_stage("work", Layer::kRuntime, [this](auto&, Builder& builder, auto& inner) {
        if (!emitting_compute_) return inner();
        builder.either(
            [this](const Strand& strand) {
                return strand.working == Cause{} || visit(strand).set >= own_sets(strand.instance->service);
            },
            [&](Builder&) { emit_chunks(builder, inner); }, [&](Builder&) { inner(); });
    });
    declare_metrics();
}

DataSets::Layout DataSets::read_layout(const Value& group) {
    const MissCurve* curve = &*curves_.emplace(group["data_pattern"]).first;
    const Value& sizes = group["data_sets"];
    std::vector<Set> sets;
    for (const auto& entry : std::get<Value::Map>(sizes.content()))
        sets.push_back({entry.first, sizes[entry.first].number(), curve});
    std::ranges::sort(sets, {}, &Set::name);
    const auto own = SetId(sets.size());
    const Time visit = group["data_visit"].integer();
    std::vector<Phase> phases;
    for (const Value& phase : group["data_phases"].list()) {
        const Time begin = phases.empty() ? 0 : phases.back().end;
        phases.push_back({std::min(begin + phase["lasts"].integer(), kEndOfTime), 0});
        for (const Value& name : phase["sets"].list()) {
            for (SetId set = 0; set < own; ++set)
                phases.back().sets |= std::uint64_t{sets[set].name == name.text()} << set;
        }
    }
    // By the time that a step comes here, its time has been divided by the service's speed.
    const double speed = group.has("threads") ? 1 : group["speed"].number();
    return {std::move(sets), own, group["data_touch_rate"].number() / kSecond * speed,
            own > 1 ? visit : kEndOfTime, std::move(phases)};
}

// The defaults' phases may name none of a service's sets. It then uses them all.
SetId DataSets::next_in_use(const Layout& layout, SetId from) const {
    from %= layout.own;
    if (layout.phases.empty()) return from;
    const Time in_cycle = simulation_.now() % layout.phases.back().end;
    const std::uint64_t sets = std::ranges::upper_bound(layout.phases, in_cycle, {}, &Phase::end)->sets;
    while (sets && !(sets >> from & 1)) from = (from + 1) % layout.own;
    return from;
}

double DataSets::cache_bytes() const {
    const Topology& topology = simulation_.get<Topology>();
    std::uint32_t cores = kNowhere;
    for (std::uint32_t cache = 0; cache < topology.caches; ++cache)
        cores = std::min(cores, topology.cores_of_cache(cache).count);
    return warmth_.capacity(kLlc) * line() * cores;
}

void DataSets::add(const std::string& name, double bytes) {
    const MissCurve* uniform = &*curves_.emplace(Value::Map{{"kind", std::string("uniform")}}).first;
    for (Layout& layout : of_groups_) layout.sets.push_back({name, bytes, uniform});
}

DataSets::Visit DataSets::visit(const Strand& strand) const {
    return {SetId(strand[set_]), std::bit_cast<double>(strand[rate_]), strand[left_]};
}

void DataSets::set_visit(Strand& strand, Visit visit) const {
    strand[set_] = visit.set;
    strand[rate_] = std::bit_cast<std::int64_t>(visit.touches_per_ns);
    strand[left_] = visit.left;
}

// A function that runs in another service's sandbox may name a set which that does not have.
void DataSets::begin_step(Strand& strand, const std::string* set, std::int64_t touches) {
    const Layout& layout = *layouts_[strand.instance->service];
    Visit first{0, layout.touches_per_ns, kEndOfTime};
    if (touches >= 0) {
        strand.amount = std::max<Time>(to_time(double(strand.amount) + double(touches) * hit_), touches > 0);
        first.touches_per_ns = touches ? double(touches) / double(strand.amount) : 0;
    }
    while (set && first.set < layout.own && layout.sets[first.set].name != *set) ++first.set;
    if (!set || first.set == layout.own) {
        SetId& turn = turns_[*strand.instance];
        first.set = next_in_use(layout, turn);
        turn = first.set + 1;
        first.left = layout.visit;
    }
    set_visit(strand, first);
}

void DataSets::emit_chunks(Builder& builder, const std::function<void()>& work) {
    builder.then([](Strand& strand) { strand.push<Piece>(std::exchange(strand.amount, 0)); });
    builder.only_if([](const Strand& strand) { return !strand.core; }, [&](Builder&) { work(); });
    const Op& next_chunk = builder.then([this](Strand& strand) {
        if (strand[left_] > 0) return;
        const Layout& layout = *layouts_[strand.instance->service];
        strand[set_] = next_in_use(layout, SetId(strand[set_]) + 1);
        strand[left_] = layout.visit;
    });
    for (const Preparation& preparation : preparations_) preparation(builder, work);
    builder.then([this](Strand& strand) { begin_chunk(strand); });
    work();
    builder.then([&next_chunk](Strand& strand, const Op* next) {
        if (strand.top<Piece>().left > 0) return &next_chunk;
        strand.pop();
        return next;
    });
}

// A chunk replaces little of the cache, so that work on other cores is felt in between.
void DataSets::begin_chunk(Strand& strand) {
    constexpr double kShareOfCache = 1.0 / 16, kFewestTouches = 1024;
    constexpr Time kLongest = 5'000'000;
    const Visit now = visit(strand);
    Occupancy& cache = warmth_.last_level(*strand.core);
    Time& left = strand.top<Piece>().left;
    strand.amount = std::min({left, now.left, kLongest});
    const double most = std::max(kShareOfCache * cache.capacity, kFewestTouches);
    if (double(strand.amount) * now.touches_per_ns > most)
        strand.amount = std::clamp<Time>(to_time(most / now.touches_per_ns), 1, strand.amount);
    left -= strand.amount;
    strand[left_] -= strand.amount;

    const double touches = double(strand.amount) * now.touches_per_ns;
    for (const Observer& observer : observers_) observer(strand, now.set, touches);
    const double misses = fetch(strand, cache, now.set, touches);
    if (const Time stall = to_time(misses * warmth_.miss(kLlc))) strand.core->stall(cause_, stall);
    for (const MissObserver& observer : miss_observers_) observer(strand, now.set, touches, misses);
    if (!simulation_.window.is_open()) return;
    counts_[strand.service].touches += touches;
    counts_[strand.service].misses += misses;
}

// Gives the misses. Along one straight piece of the curve their chance falls exponentially with the touches,
// as long as the lines that each adds stay about the same: one, less what it evicts of the set itself.
double DataSets::fetch(const Strand& strand, Occupancy& cache, SetId id, double touches) {
    constexpr double kShareOfCache = 0.05, kLeastFall = 1e-6;
    const Set& set = of(strand.instance->service)[id];
    const std::uint64_t owner = Occupancy::part_of(strand.instance->serial, id);
    const double lines = std::max(set.bytes / line(), 1.0), rounding = std::max(0.01, lines * 1e-6);
    if (has_scans_) {
        Laps& laps = laps_[&cache];
        const bool overflows = set.curve->is_scan() &&
                               (lines > cache.capacity || laps.reuse_distance(owner, lines) > cache.capacity);
        laps.add(owner, lines, touches);
        if (overflows) {
            cache.fetch(owner, touches, lines);
            return touches;
        }
    }
    double all = 0;
    while (touches > 0) {
        const double held = cache.resident(owner), room = cache.room();
        const MissCurve::Slope slope = set.curve->slope(held, lines, rounding);
        if (slope.misses <= 0) break;
        const bool full = room < rounding;
        const double most = full ? std::max(kShareOfCache * cache.capacity, 1.0) : room;
        const double added = full ? std::max(1 - held / cache.capacity, 0.0) *
                                        (1 - std::min(most, touches * slope.misses) / cache.capacity / 2)
                                  : 1;
        const double fall = slope.fall * added;
        const bool flat = fall * touches < kLeastFall;
        double misses =
            slope.misses * (flat ? touches : (1 - math::exp(-std::min(fall * touches, 50.0))) / fall);
        const double limit = added * most > slope.length ? slope.length / added : most;
        if (misses > limit + rounding) {
            misses = limit;
            touches -= flat ? misses / slope.misses
                            : -math::log(std::max(1 - misses * fall / slope.misses, 1e-30)) / fall;
        } else {
            touches = 0;
        }
        cache.fetch(owner, misses, lines);
        all += misses;
    }
    return all;
}

void DataSets::declare_metrics() {
    const auto declare = [this](Description description, Amount (*read)(Counts, double seconds)) {
        const Window& window = simulation_.window;
        simulation_.measures.service_metric(description, [=, this, &window](ServiceId service) {
            return read(counts_[service], window.seconds());
        });
        simulation_.measures.metric(description, [=, this, &window] {
            Counts all;
            for (const Counts& each : counts_) all = {all.touches + each.touches, all.misses + each.misses};
            return read(all, window.seconds());
        });
    };
    declare({"data_sets.miss_share", "Cache misses", "share",
             "The share of the touches of data sets that miss the last-level cache.", Better::kLower},
            [](Counts counts, double) { return Amount(counts.misses, counts.touches); });
    declare({"data_sets.touches_per_s", "Data touches", "1/s",
             "Touches of data sets, over the measured window; the pace of work that never ends."},
            [](Counts counts, double seconds) { return Amount(counts.touches, seconds); });
}

namespace {

const Registration kRegistration("data_sets", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<DataSets>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
