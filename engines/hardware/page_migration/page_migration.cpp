// Each node has one list of hot pages, which a round goes through from the oldest. A round's moves take an
// idle core, whose next holder waits for them. If there is none, they stall the next work that touches data.
#include "core/tally.hpp"
#include "hardware/hot_pages.hpp"
#include "hardware/memory_tiers.hpp"

namespace tailrace {
namespace {

class PageMigration {
public:
    PageMigration(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          machine_(simulation.get<Machine>()),
          tiers_(simulation.get<MemoryTiers>()),
          hot_(simulation.get<HotPages>()),
          period_(parameters["period"].integer()),
          page_(simulation.get<AccessBits>().page_bytes),
          entries_(to_time(parameters["entries"].number() * page_)),
          moves_(to_time(parameters["moves"].number() * page_)),
          per_page_(machine_.nanoseconds(parameters["per_page"])),
          read_only_(simulation.get<Services>().column(
              [](const Value& group) { return group["data_read_only"].number(); })),
          cause_(
              simulation.measures.cause("page_migration", "Page migration",
                                        "Stalled while its core moves pages between the tiers of memory.")),
          account_(simulation.account("page_migration", "page migration on idle cores")),
          promoted_(simulation,
                    {"page_migration.promoted_mb", "Promoted pages", "MB", "Pages moved to the fast tier."}),
          demoted_(simulation, {"page_migration.demoted_mb", "Demoted pages", "MB",
                                "Pages moved back to the slow tier."}),
          movers_(machine_.nodes) {
        hot_.on_hot([this](const Instance& instance, SetId set, PageBands::Mask bands) {
            list_hot(instance, set, bands);
        });
        tiers_.on_place([this](const Instance& instance, SetId set) {
            enlist(instance, set, tiers_.placement(instance, set).fast.filled());
        });
        simulation.get<Instances>().on_stop([this](const Instance& instance) {
            if (listed_[instance].empty()) return;
            std::erase_if(movers_[instance.node]->list,
                          [&](const Entry& entry) { return entry.instance == &instance; });
        });
        simulation.get<DataSets>().on_touch([this](Strand& strand, SetId, double) {
            if (Mover* mover = movers_[strand.core->node].get(); mover && mover->owed)
                strand.core->stall(cause_, std::exchange(mover->owed, 0));
        });
        simulation.programs.add_stage("dispatch", Layer::kAdmission,
                                      [this](auto&, Builder& builder, auto& inner) {
                                          builder.then([this](Strand& strand) {
                                              Mover* mover = movers_[strand.core->node].get();
                                              if (!mover || mover->core != strand.core) return;
                                              strand.core->stall(cause_, mover->until - strand.now());
                                              leave_core(*mover);
                                          });
                                          inner();
                                      });
    }

private:
    // Bands that joined the list together.
    struct Entry {
        const Instance* instance;
        SetId set;
        PageBands::Mask bands;
    };
    // Of one data set. All its fast pages are in the list too.
    struct Listed {
        PageBands::Mask bands = 0;
        PageBands slow;
    };
    // In bytes.
    struct Round {
        std::int64_t entries_left, moves_left;
        double copied = 0;
    };
    struct Mover {
        Mover(PageMigration& of, NodeId on)
            : node(on),
              next_round([this, &of] { of.go_round(*this); }, Timer::Kind::kDaemon),
              moved([this, &of] { of.end_moves(*this); }, Timer::Kind::kDaemon) {}

        NodeId node;
        CallbackTimer next_round, moved;
        std::vector<Entry> list;
        MemoryTiers::Traffic traffic;
        Core* core = nullptr;  // the idle one that it works on
        Time until = 0, owed = 0;
    };

    Listed& listed(const Instance& instance, SetId set) {
        std::vector<Listed>& sets = listed_[instance];
        if (set >= sets.size()) sets.resize(set + 1);
        return sets[set];
    }

    void list_hot(const Instance& instance, SetId set, PageBands::Mask bands) {
        const MemoryTiers::Placement& pages = tiers_.placement(instance, set);
        PageBands& slow = listed(instance, set).slow;
        for (std::size_t band = 0; band < PageBands::kCount; ++band) {
            if (bands >> band & 1) slow.bytes[band] = pages.all.bytes[band] - pages.fast.bytes[band];
        }
        enlist(instance, set, bands);
    }

    void enlist(const Instance& instance, SetId set, PageBands::Mask bands) {
        PageBands::Mask& known = listed(instance, set).bands;
        if (!(bands &= ~known)) return;
        known |= bands;
        std::unique_ptr<Mover>& mover = movers_[instance.node];
        if (!mover) mover = std::make_unique<Mover>(*this, instance.node);
        mover->list.push_back({&instance, set, bands});
        plan_round(*mover);
    }

    void plan_round(Mover& mover) {
        if (!mover.list.empty() && !mover.next_round.armed())
            simulation_.kernel.timers.arm(mover.next_round, (simulation_.now() / period_ + 1) * period_);
    }

    // A round is left out while the last one's moves are not done.
    void go_round(Mover& mover) {
        if (!mover.moved.armed()) {
            Round round{entries_, moves_};
            for (Entry& entry : mover.list) {
                if (round.entries_left == 0 || mover.owed) break;
                examine(entry, round);
            }
            std::erase_if(mover.list, [](const Entry& entry) { return !entry.bands; });
            if (round.moves_left < moves_ || mover.owed) begin_moves(mover, round);
        }
        plan_round(mover);
    }

    void examine(Entry& entry, Round& round) {
        const Instance& instance = *entry.instance;
        const PageBands& fast = tiers_.placement(instance, entry.set).fast;
        auto& [bands, slow] = listed(instance, entry.set);
        const PageBands::Mask active = entry.bands & hot_.active(instance, entry.set);
        if (const PageBands::Mask inactive = entry.bands & ~active) {
            move(entry, fast, inactive, moves_, -1, round);
            const PageBands dropped = slow.evenly(inactive, round.entries_left);
            slow.add(dropped, -1);
            round.entries_left -= dropped.total();
        }
        if (const std::int64_t room = tiers_.room(instance); room < 0) {
            slow.add(move(entry, fast, active, -room, -1, round));
        } else if (room > 0 && slow.total(active) > 0) {
            slow.add(move(entry, slow, active, room, 1, round), -1);
        }
        const PageBands::Mask gone = entry.bands & ~(fast.filled() | slow.filled());
        entry.bands &= ~gone;
        bands &= ~gone;
    }

    PageBands move(const Entry& entry, const PageBands& from, PageBands::Mask bands, std::int64_t most,
                   int direction, Round& round) {
        const PageBands pages = from.evenly(bands, std::min({most, round.entries_left, round.moves_left}));
        const std::int64_t bytes = pages.total();
        tiers_.move(*entry.instance, entry.set, pages, direction);
        round.entries_left -= bytes;
        round.moves_left -= bytes;
        round.copied += double(bytes) * (direction > 0 ? 1 : 1 - read_only_[entry.instance->service]);
        (direction > 0 ? promoted_ : demoted_).add(simulation_.window, double(bytes) / 1e6);
        return pages;
    }

    void begin_moves(Mover& mover, const Round& round) {
        const double work = double(moves_ - round.moves_left) / page_ * per_page_;
        mover.owed +=
            to_time(work + tiers_.send(mover.traffic, mover.node, round.copied, round.copied, work));
        mover.until = std::min(simulation_.now() + mover.owed, kEndOfTime);
        simulation_.kernel.timers.arm(mover.moved, mover.until);
        // Schedulers reach for the last cores last.
        for (std::uint32_t index = machine_.cores_per_node; index-- > 0;) {
            Core& core = machine_.core(mover.node, index);
            if (core.holder) continue;
            mover.owed = 0;
            return machine_.count_idle_work(*(mover.core = &core), account_, 1);
        }
    }

    void end_moves(Mover& mover) {
        mover.traffic.end(simulation_.now());
        if (mover.core) leave_core(mover);
    }

    void leave_core(Mover& mover) {
        machine_.count_idle_work(*std::exchange(mover.core, nullptr), account_, -1);
    }

    Simulation& simulation_;
    Machine& machine_;
    MemoryTiers& tiers_;
    HotPages& hot_;
    Time period_;
    double page_;                   // bytes
    std::int64_t entries_, moves_;  // bytes in a round
    double per_page_;               // nanoseconds
    std::vector<double> read_only_;
    Cause cause_;
    Account& account_;
    Tally promoted_, demoted_;
    ByInstance<std::vector<Listed>> listed_;
    std::vector<std::unique_ptr<Mover>> movers_;  // by node
};

const Registration kRegistration("page_migration", [](Simulation& simulation, const Value& parameters) {
    simulation.make<PageMigration>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
