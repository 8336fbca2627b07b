// Threads move to their data (Lee, Georgia Tech 2013, §2.2.3).
#include "hardware/confinement.hpp"
#include "hardware/region_map.hpp"

namespace tailrace {
namespace {

class MicroScheduling final : public Confinement {
public:
    MicroScheduling(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          machine_(simulation.get<Machine>()),
          sets_(simulation.get<DataSets>()),
          map_(simulation.get<RegionMap>()),
          open_on_idle_(parameters["open_on_idle"].flag()),
          cause_(simulation.measures.cause("cache_move", "Move between caches",
                                           "Moving to a core of the last-level cache that has the data.")),
          sandbox_(simulation.kernel.local()),
          last_set_(simulation.kernel.local()),
          owed_(simulation.kernel.local()),
          errand_(simulation.kernel.local()),
          services_(simulation.get<Services>().column([](const Value& group) {
              return OfService{&group["data_caches"], !group["pinned_cache"].is_null()};
          })) {
        const double move = machine_.nanoseconds(parameters["move"]),
                     rewrite = machine_.nanoseconds(parameters["rewrite"]);
        leaving_ = to_time(move / 2);
        arriving_ = to_time(move + machine_.nanoseconds(parameters["refill"]) +
                            (parameters["per_cache_tables"].flag() ? 0 : rewrite)) -
                    leaving_;
        for (const ServiceGroup& group : simulation.get<Services>().groups())
            for_each_given(*services_[group.first].caches, [](const std::string&, std::uint32_t) {});
        map_.on_new.emplace_back([this](const Instance& instance) { place_as_given(instance); });
        sets_.prepare_by([this](Builder& builder, auto& work) { emit_moves(builder, work); });
        sets_.on_touch([this](Strand& strand, SetId set, double touches) {
            touches_.add(simulation_.window, touches);
            if (map_.of(*strand.instance)[set].caches.count) local_touches_.add(simulation_.window, touches);
        });
        simulation.programs.add_stage("dispatch", Layer::kProtocol,
                                      [this](auto&, Builder& builder, auto& inner) {
                                          builder.then([this](Strand& strand) {
                                              if (strand[owed_])
                                                  strand.core->stall(cause_, std::exchange(strand[owed_], 0));
                                          });
                                          inner();
                                      });
        simulation.programs.add_stage("compute", Layer::kWire, [this](auto&, Builder& builder, auto& inner) {
            inner();
            builder.then([this](Strand& strand) { left_off_[*strand.instance] = last_set(strand); });
        });
        simulation.when_installed([this] { balancer_ = simulation_.find<Balancer>(); });
        declare_metrics();
    }

    CoreRange cores_for(const Strand& strand) override {
        return cores_of(*strand.instance, last_set(strand));
    }

    // One that comes back from a futile steal joins its queue, or it might never get a turn there.
    bool may_cross(const Strand& strand, const Core& idle, bool queued) override {
        if (open_on_idle_ || services_[strand.instance->service].pinned) return true;
        if (!balancer_) return contains(cores_for(strand), idle.index);
        return (queued || strand[errand_] != kReturning) && balancer_->may_take(strand);
    }

    void crossed(Strand& strand, Core& idle) override {
        const Instance& instance = *strand.instance;
        if (contains(cores_for(strand), idle.index)) return;
        if (open_on_idle_) return map_.place(instance, map_.of(instance)[last_set(strand)].region, {});
        strand[owed_] += leaving_ + arriving_;
        strand[errand_] = kStolen;
        count_move();
    }

private:
    enum Errand : std::int64_t { kNone, kStolen, kReturning };

    struct OfService {
        const Value* caches;
        bool pinned;
    };

    template <class Visit>
    static void for_each_given(const Value& caches, Visit visit) {
        if (caches.is_null()) return;
        for (const auto& entry : std::get<Value::Map>(caches.content()))
            visit(entry.first, std::uint32_t(caches[entry.first].integer()));
    }

    void place_as_given(const Instance& instance) {
        for_each_given(*services_[instance.service].caches,
                       [&](const std::string& name, std::uint32_t cache) {
                           for (SetId set = 0; set < sets_.own_sets(instance.service); ++set) {
                               if (sets_.of(instance.service)[set].name == name)
                                   map_.fix(instance, set, {cache, 1});
                           }
                       });
    }

    // A new call is served by a thread that is where the sandbox's last step ended.
    SetId last_set(const Strand& strand) {
        const Instance& instance = *strand.instance;
        return std::uint64_t(strand[sandbox_]) == instance.serial ? SetId(strand[last_set_])
                                                                  : left_off_[instance];
    }

    CoreRange cores_of(const Instance& instance, SetId set) {
        const Caches caches = map_.of(instance)[set].caches;
        if (!caches.count || services_[instance.service].pinned) return {0, machine_.cores_per_node};
        return map_.topology.cores_of_cache(caches.first, caches.count);
    }

    void enter_set(Strand& strand) {
        strand[sandbox_] = std::int64_t(strand.instance->serial);
        strand[last_set_] = sets_.visit(strand).set;
    }

    bool must_move(Strand& strand) {
        if (!contains(cores_of(*strand.instance, sets_.visit(strand).set), strand.core->index)) return true;
        enter_set(strand);
        strand[errand_] = kNone;
        return false;
    }

    void emit_moves(Builder& builder, const std::function<void()>& work) {
        const Op& again = builder.then([](Strand& strand) { strand.amount = 0; });
        builder.only_if([this](Strand& strand) { return must_move(strand); },
                        [&](Builder&) {
                            builder.then([this](Strand& strand) { strand.core->stall(cause_, leaving_); });
                            work();
                            builder.then([this](Strand& strand) { set_out(strand); });
                            work();
                            builder.jump(again);
                        });
    }

    void set_out(Strand& strand) {
        strand.release_claim();
        enter_set(strand);
        strand[owed_] += arriving_;
        if (strand[errand_] == kStolen) strand[errand_] = kReturning;
        count_move();
        for (const auto& observer : map_.on_move) observer(strand, sets_.visit(strand).set);
    }

    void count_move() {
        moves_.add(simulation_.window);
        move_rate_.add_area(Wide(kSecond));
    }

    void declare_metrics() {
        Measures& measures = simulation_.measures;
        const Description rate{"regions.moves_per_s", "Moves between caches", "1/s",
                               "Threads that move to the cores of another last-level cache.", Better::kLower};
        measures.metric(rate, [this] { return Amount(moves_.total(), simulation_.window.seconds()); });
        measures.series(rate, move_rate_);
        measures.metric({"regions.local_share", "Touches of local regions", "share",
                         "The share of touches whose data is tied to some last-level caches."},
                        [this] { return Amount(local_touches_.total(), touches_.total()); });
    }

    Simulation& simulation_;
    const Machine& machine_;
    DataSets& sets_;
    RegionMap& map_;
    Balancer* balancer_ = nullptr;
    bool open_on_idle_;
    Time leaving_, arriving_;
    Cause cause_;
    Local sandbox_, last_set_;  // what the strand touched last, and the serial of the sandbox that has it
    Local owed_;                // the stall on its next core
    Local errand_;
    std::vector<OfService> services_;
    ByInstance<SetId> left_off_;
    Tally moves_, touches_, local_touches_;
    Gauge move_rate_;
};

const Registration kRegistration("micro_scheduling", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<Confinement, MicroScheduling>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
