// Which sandboxes run above turbo. Each is a virtual machine whose clock follows it to whichever core it
// gets. A trigger says which of them ask, and every `Guard` must agree. It is there for a mechanism that
// needs "overclocking".
#pragma once

#include <deque>

#include "hardware/frequencies.hpp"
#include "platform/sandboxes.hpp"

namespace tailrace {

// A run begins with the first weekday.
struct Calendar {
    Time days_in_a_week() const { return weekdays + weekend_days; }
    Time week() const { return days_in_a_week() * day; }
    bool is_weekend(Time when) const { return when % week() / day >= weekdays; }

    Time day, weekdays, weekend_days;
};

class Overclocks {
public:
    class Guard;

    struct Vm final : Timer {
        explicit Vm(Overclocks& of) : Timer(Kind::kDaemon), owner(of) {}
        void fire() override { owner.take_effect(*this, owner.frequencies_.usual.stall); }

        Overclocks& owner;
        Sandbox* sandbox = nullptr;
        std::uint32_t cores = 0;         // its service's `cores`, or all of the node's
        Level level = 0, in_effect = 0;  // the first becomes the second after the machine's delay
        Gauge busy;                      // cores
        double busy_lately = 0;          // their mean over the trigger's last period
        bool may_ask = false, asks = false, scheduled = false;
        const Guard* refused_by = nullptr;
        int counted_as_asking = 0, counted_as_overclocked = 0;
        Wide counted_megahertz = 0;
    };

    class Guard {
    public:
        virtual ~Guard() = default;
        // Before the decisions of a period.
        virtual void prepare() {}
        // The highest level at which the VM may begin; turbo refuses it.
        virtual Level allows(const Vm& vm) = 0;
        // Whether one that is overclocked may stay so for another period.
        virtual bool keeps(const Vm&) { return true; }
        // Whether it expects to refuse the VM soon.
        virtual bool running_out(const Vm&) { return false; }
        virtual void level_changed(const Vm&, Level /*before*/) {}
    };

    Overclocks(Simulation& simulation, const Value& parameters);

    const Calendar calendar;
    const Time period;
    const Level turbo, top;

    // While mechanisms are installed. Power is asked last, so it hears only of VMs that nothing else refuses.
    void add_guard(Guard& guard, bool of_power) {
        guards_.insert(of_power ? guards_.end() : guards_.begin(), &guard);
    }
    // `observer` hears of each VM that has got (+1) or lost (-1) a core.
    void on_busy(std::function<void(Vm&, int change)> observer) {
        busy_observers_.push_back(std::move(observer));
    }

    Vm& of(const Instance& instance);
    // Those of a node that ask, the scheduled ones first and then the earliest.
    const std::vector<Vm*>& asking(NodeId node) const { return asking_[node]; }
    // The cores of a node's VMs that have a trigger or a schedule.
    std::int64_t cores_that_may_ask(NodeId node) const { return may_ask_[node]; }
    bool overclocked(const Vm& vm) const { return vm.level > turbo; }
    // What a busy core draws at that level beyond what it does at turbo.
    double extra_watts(Level level) const {
        return frequencies_.busy_watts(level) - frequencies_.busy_watts(turbo);
    }

    // For the trigger.
    void let_ask(Vm& vm);
    void set_asking(Vm& vm, bool asks, bool scheduled);
    void decide();
    bool running_out(const Vm& vm) const;

    // For guards. Turbo ends the grant.
    void set_level(Vm& vm, Level level, bool at_once = false);

private:
    void begin(Sandbox& sandbox);
    void end(Vm& vm);
    void seat(Strand& strand);
    void change_busy(Vm& vm, int change);
    void take_effect(Vm& vm, Time stall);
    void recount(Vm& vm);
    void declare_measures();

    // What ran last on a core.
    struct Seat {
        Vm* vm = nullptr;
        bool busy = false;
    };

    Seat& seat_of(const Core& core) { return seats_[core.node * machine_.cores_per_node + core.index]; }

    Simulation& simulation_;
    Machine& machine_;
    Frequencies& frequencies_;
    const Services& services_;
    std::deque<Vm> vms_;  // by slot
    std::vector<Seat> seats_;
    std::vector<std::vector<Vm*>> asking_;
    std::vector<std::int64_t> may_ask_;
    std::vector<Guard*> guards_;
    std::vector<std::function<void(Vm&, int)>> busy_observers_;
    Tally requests_;
    Meter &asking_count_, &overclocked_count_, &asking_megahertz_;
    std::span<Meter> overclocked_by_service_;
};

}  // namespace tailrace
