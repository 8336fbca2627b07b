// The clock of each core. One mechanism, which owns "core frequency", says what it wants; any other may cap
// that. Both need "frequency levels". The cores of a domain run at the highest level that any of them wants,
// under the lowest of their caps. All begin at `nominal`.
#pragma once

#include "core/tally.hpp"
#include "hardware/node_draw.hpp"

namespace tailrace {

using Level = std::uint32_t;  // of frequency, from the slowest

class Frequencies {
public:
    // A change takes effect after `delay`. If it moves the clock, the domain's cores then stop for `stall`.
    struct Change {
        Time delay = 0, stall = 0;
    };

    Frequencies(Simulation& simulation, const Value& parameters);

    const Level nominal;  // `hardware.core.clock`
    const Level turbo;    // the highest that is not overclocked
    const Level top;
    const std::uint32_t cores_per_domain;
    const Change usual;  // as `hardware.frequency` has it

    double hertz(Level level) const { return levels_[level].hertz; }
    // The slowest level that is at least so fast, or else `top`.
    Level at_least(double hertz) const;
    // A service's time on a core, over its time at `nominal`.
    double stretch(Level level, ServiceId service) const;
    // All that one core draws: when busy, and when idle but awake.
    double busy_watts(Level level) const;
    double idle_watts(Level level) const;

    Level level(const Core& core) const { return of(core).level; }
    // What the owner last asked for, though it may be capped or not yet in effect.
    Level wanted(const Core& core) const { return of(core).asked; }
    Level cap(const Core& core) const { return of(core).cap; }

    // These may be called at any time, from a `dispatch` stage too. Work in hand goes on at the new speed.
    // A change replaces one that is not yet in effect, unless both are to the same level.
    void set(const Core& core, Level level, Change change);
    void set(const Core& core, Level level) { set(core, level, usual); }
    // A cap takes effect at once, with no stall. `top` lifts it.
    void set_cap(const Core& core, Level most);
    void set_cap(NodeId node, Level most);

    // What the node would draw now if its only cap were `most`; at `top`, its unthrottled demand.
    // `NodeDraw` has what it does draw, and its energy.
    double demand(NodeId node, Level most);

    // `observer` hears of each core whose clock has just moved. It must not set a level or a cap.
    void on_change(std::function<void(Core&, Level before)> observer) {
        observers_.push_back(std::move(observer));
    }

private:
    struct Point {
        double hertz;
        NodeDraw::Scale scale;
    };
    struct Clock final : Timer {
        Clock(Frequencies& of_model, Core& of_core);
        void fire() override { model.take_effect(*this); }

        Frequencies& model;
        Core& core;
        Level level, asked, granted, cap;  // `asked` becomes `granted` after the delay
        Time coming_stall = 0, stalled_until = 0;
        Time busy = 0;        // the core's busy time when it was last entered in `busy_by_level_`
        bool seated = false;  // its holder has been through `seat`
    };

    Clock& of(const Core& core) { return clocks_[core.node * cores_per_node_ + core.index]; }
    const Clock& of(const Core& core) const { return clocks_[core.node * cores_per_node_ + core.index]; }
    std::pair<std::size_t, std::size_t> domain_of(const Core& core) const;
    void take_effect(Clock& clock);
    void update_domain(const Core& core, Time stall);
    void move(Clock& clock, Level level, Time stall);
    void seat(Core& core);
    void set_speed(const Clock& clock);
    void enter_busy_time(Clock& clock);
    void enter_in_series();
    void declare_measures();

    Simulation& simulation_;
    NodeDraw& draw_;
    const std::size_t cores_per_node_;
    const double nominal_speed_;
    const Cause cause_;
    std::vector<Point> levels_;
    std::vector<double> memory_bound_;  // by service
    std::deque<Clock> clocks_;
    std::vector<std::function<void(Core&, Level)>> observers_;
    Tally changes_;
    std::vector<double> busy_by_level_;  // nanoseconds
    Meter& busy_megahertz_;              // summed over busy cores
    Gauge mean_kilohertz_;
    Time read_at_ = 0;
    double busy_since_read_ = 0, cycles_since_read_ = 0;  // nanoseconds, and those times hertz
};

}  // namespace tailrace
