#include "core/instances.hpp"
#include "platform/dispatchers.hpp"
#include "platform/pacing.hpp"

namespace tailrace {
namespace {

class CallFrequency final : private Profiles::Observer {
public:
    CallFrequency(Simulation& simulation, const Value& parameters)
        : machine_(simulation.get<Machine>()),
          frequencies_(simulation.get<Frequencies>()),
          profiles_(simulation.get<Profiles>()),
          counts_block_(parameters["calls_ahead"].text() == "run_and_block"),
          keeps_core_(parameters["run_to_completion"].flag()),
          calls_by_level_(simulation) {
        for (NodeId node = 0; node < machine_.nodes; ++node) nodes_.emplace_back(simulation.window.backlog());
        simulation.when_installed(
            [&] { dispatchers_ = keeps_core_ ? nullptr : simulation.find<Dispatchers>(); });
        profiles_.observe(*this);
        // A call gets in line before it first blocks, and again after its calls.
        for (const char* kind : {"function", "work"}) {
            simulation.programs.add_stage(
                kind, Layer::kPlatform, [this](const Step& step, Builder& builder, auto& inner) {
                    builder.then([this, begins = step.kind == "function"](Strand& strand, const Op* next) {
                        return enter(strand, begins) ? next : kParked;
                    });
                    inner();
                });
        }
        const Frequencies::Change change{.stall = parameters["change_time"].integer()};
        simulation.programs.add_stage(
            "dispatch", Layer::kPlatform, [=, this](auto&, Builder& builder, auto& inner) {
                builder.then([=, this](Strand& strand) {
                    const Invocation* invocation = profiles_.invocation(strand);
                    Call* own = invocation ? &calls_.of(*invocation) : nullptr;
                    if (own) own->ran = true;
                    frequencies_.set(*strand.core, own ? own->level : frequencies_.nominal, change);
                });
                inner();
            });
    }

private:
    // The calls that share some cores: those of a node, or of a sandbox that has its own.
    struct Line {
        std::int64_t calls = 0;
        double time = 0;
    };
    struct Node {
        explicit Node(Backlog& backlog) : waiting(&backlog) {}
        Line line;
        std::int64_t taken = 0;
        WaitList waiting;
    };
    struct Call {
        Instance* instance = nullptr;  // while it is in line
        Node* seat = nullptr;
        Level level = 0;
        double time = 0;
        bool in_function = false, ran = false;
    };

    Line& line_of(const Instance& instance) {
        return dispatchers_ ? by_sandbox_[instance] : nodes_[instance.node].line;
    }

    // Whether the strand may go on. Until its function begins, a call may wait for what others hold, so it
    // keeps no core.
    bool enter(Strand& strand, bool function_begins) {
        const Invocation* invocation = profiles_.invocation(strand);
        if (!invocation || !strand.instance) return true;
        Call& own = calls_.of(*invocation);
        if (!own.instance) choose(own, *invocation, strand);
        own.in_function |= function_begins;
        if (!keeps_core_ || !own.in_function || own.seat || invocation->calls_out > 0) return true;
        Node& node = nodes_[strand.instance->node];
        if (node.taken == machine_.cores_per_node) {
            node.waiting.park(strand, machine_.core_queue);
            return false;
        }
        seat(own, node);
        return true;
    }

    static void seat(Call& call, Node& node) {
        call.seat = &node;
        ++node.taken;
    }

    void choose(Call& own, const Invocation& invocation, Strand& strand) {
        Line& line = line_of(*strand.instance);
        const std::int64_t cores =
            dispatchers_ ? dispatchers_->of(*strand.instance).cores() : machine_.cores_per_node;
        const double wait = line.calls < cores ? 0 : line.time / double(cores);
        const Race race(frequencies_, invocation, strand.now());
        own.instance = strand.instance;
        own.level = race.cheapest(0, [wait](Level) { return wait; }).value_or(frequencies_.nominal);
        own.time = race.run(own.level) + (counts_block_ ? race.left.block : 0);
        ++line.calls;
        line.time += own.time;
    }

    void leave(const Invocation& invocation) {
        Call& own = calls_.of(invocation);
        if (own.instance) {
            Line& line = line_of(*std::exchange(own.instance, nullptr));
            line.time = --line.calls > 0 ? line.time - own.time : 0;
        }
        if (!own.seat) return;
        Node& node = *std::exchange(own.seat, nullptr);
        --node.taken;
        while (node.taken < machine_.cores_per_node && !node.waiting.empty()) {
            Strand& next = node.waiting.take_first();
            const Invocation* its = profiles_.invocation(next);
            if (its && its->calls_out == 0 && !calls_.of(*its).seat) seat(calls_.of(*its), node);
            next.wake();
        }
    }

    void began(Invocation& invocation, Invocation* caller, Strand&) override {
        calls_.of(invocation) = {.level = frequencies_.nominal};
        if (caller) leave(*caller);
    }

    void ended(Invocation& invocation, Invocation* caller, bool completed) override {
        leave(invocation);
        if (const Call& own = calls_.of(invocation); completed && own.ran)
            calls_by_level_.add(invocation, own.level);
        if (caller) leave(*caller);
    }

    Machine& machine_;
    Frequencies& frequencies_;
    Profiles& profiles_;
    Dispatchers* dispatchers_ = nullptr;
    bool counts_block_, keeps_core_;
    std::deque<Node> nodes_;
    ByInstance<Line> by_sandbox_;
    ByInvocation<Call> calls_;
    CallsByLevel calls_by_level_;
};

const Registration kRegistration("call_frequency", [](Simulation& simulation, const Value& parameters) {
    simulation.make<CallFrequency>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
