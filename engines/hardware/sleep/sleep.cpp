// An idle core has no timer: its states follow from how long it has been idle, whenever that is asked.
#include <cctype>

#include "core/tally.hpp"
#include "hardware/node_draw.hpp"
#include "hardware/nodes_up.hpp"

namespace tailrace {
namespace {

class SleepStates final : public Sleep {
public:
    // With no `history`, a core always begins awake.
    SleepStates(Simulation& simulation, const Value& states, std::size_t history)
        : simulation_(simulation),
          cores_per_node_(simulation.get<Machine>().cores_per_node),
          history_(history),
          cause_(simulation.measures.cause("wake_up", "Core wake-up", "Waiting for a core to wake.")),
          wake_ups_(simulation, {"sleep.wake_ups", "Wake-ups", "", "Times that work woke a core."}),
          cores_(simulation.get<Machine>().nodes * cores_per_node_),
          down_(simulation.get<Machine>().nodes),
          unbilled_(cores_.size() * states.list().size()),
          past_(cores_.size() * history) {
        for (const Value& each : states.list()) {
            states_.push_back({each["residency"].integer(), each["wake_up"].integer(), each["power"].number(),
                               declare_residency(each["name"].text())});
        }
        simulation.get<NodeDraw>().set_sleep(*this);  // it asks of every core before a reading or an outage
        simulation.get<NodesUp>().observers.push_back([this](NodeId node, bool up) { down_[node] = !up; });
        simulation.programs.add_stage("dispatch", Layer::kMeasurement,
                                      [this](auto&, Builder& builder, auto& inner) {
                                          builder.then([this](Strand& strand) { wake(*strand.core); });
                                          inner();
                                      });
    }

    double take_saving(const Core& core, double awake) override {
        enter(core);
        double saved = 0;
        Time* unbilled = &unbilled_[place(core) * states_.size()];
        for (const State& state : states_)
            saved += double(std::exchange(*unbilled++, 0)) * std::max(awake - state.watts, 0.0);
        return saved;
    }

    double watts(const Core& core, double awake) const override {
        const State* state = is_busy(core) ? nullptr : state_of(core);
        return state ? std::min(state->watts, awake) : awake;
    }

private:
    struct State {
        Time residency, wake_up;
        double watts;
        Meter& cores;
    };
    struct OfCore {
        Time idle_before = 0;  // all its idle time when it was last given work
        Time entered = 0;      // of the idle period since then
        Time expected = -1;    // that period's length
        std::size_t periods = 0;
    };

    Meter& declare_residency(const std::string& name) {
        Meter& asleep = simulation_.window.meter();
        std::string key = "sleep.residency.";
        for (const char letter : name) key += char(std::tolower(letter));
        const Description description{key, "Time in " + name, "share",
                                      "The share of all cores in this sleep state."};
        const auto cores = double(cores_.size());
        simulation_.measures.metric(description, [&asleep, cores, &window = simulation_.window] {
            return Amount(asleep.seconds(), cores * window.seconds());
        });
        simulation_.measures.series(description, asleep, 1 / cores);
        return asleep;
    }

    std::size_t place(const Core& core) const { return core.node * cores_per_node_ + core.index; }

    Time idle_time(const Core& core) const {
        const Time now = simulation_.now();
        return now - core.busy_time(now) - cores_[place(core)].idle_before;
    }

    // The idle time at which the core reaches the state.
    static Time start_of(const State& state, const OfCore& own) {
        return state.residency <= own.expected ? 0 : state.residency;
    }

    const State* state_of(const Core& core) const {
        const Time idle = idle_time(core);
        const State* deepest = nullptr;
        for (const State& state : states_) {
            if (idle > start_of(state, cores_[place(core)])) deepest = &state;
        }
        return deepest;
    }

    void enter(const Core& core) {
        OfCore& own = cores_[place(core)];
        Time until = idle_time(core);
        const Time from = std::exchange(own.entered, until);
        for (std::size_t index = states_.size(); index-- > 0 && until > from;) {
            const Time start = std::max(start_of(states_[index], own), from);
            if (start >= until) continue;
            if (!down_[core.node]) states_[index].cores.add_area(until - start);
            unbilled_[place(core) * states_.size() + index] += until - start;
            until = start;
        }
    }

    void wake(Core& core) {
        const Time idle = idle_time(core);
        if (idle == 0) return;
        if (const State* state = state_of(core)) {
            core.stall(cause_, state->wake_up);
            wake_ups_.add(simulation_.window);
        }
        enter(core);
        OfCore& own = cores_[place(core)];
        own.idle_before += idle;
        own.entered = 0;
        if (history_ == 0) return;
        Time* past = &past_[place(core) * history_];
        past[own.periods++ % history_] = idle;
        own.expected = *std::min_element(past, past + std::min(own.periods, history_));
    }

    Simulation& simulation_;
    const std::size_t cores_per_node_, history_;
    const Cause cause_;
    Tally wake_ups_;
    std::vector<State> states_;
    std::vector<OfCore> cores_;
    std::vector<bool> down_;      // by node
    std::vector<Time> unbilled_;  // by core and state
    std::vector<Time> past_;      // each core's last idle periods
};

const Registration kTimeout("timeout_sleep", [](Simulation& simulation, const Value& parameters) {
    simulation.make<SleepStates>(simulation, parameters["states"], std::size_t{0});
});
const Registration kPredictive("predictive_sleep", [](Simulation& simulation, const Value& parameters) {
    simulation.make<SleepStates>(simulation, parameters["states"],
                                 std::size_t(parameters["history"].integer()));
});

}  // namespace
}  // namespace tailrace
