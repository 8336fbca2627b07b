#include <algorithm>

#include "hardware/nodes_up.hpp"
#include "platform/sandboxes.hpp"

namespace tailrace {
namespace {

class Outages {
public:
    Outages(Simulation& simulation, const Value::List& changes)
        : simulation_(simulation),
          sandboxes_(simulation.get<Sandboxes>()),
          nodes_up_(simulation.get<NodesUp>()) {
        for (const Value& each : changes)
            changes_.push_back({each["at"].integer(), NodeId(each["node"].integer()), each["down"].flag()});
        sandboxes_.watch();
        simulation.measures.series({"nodes_up", "Nodes up", "", "Nodes that are not down.", Better::kHigher},
                                   nodes_up_.meter);
        arm();
    }

private:
    struct Change {
        Time at;
        NodeId node;
        bool down;
    };

    void arm() {
        if (next_ < changes_.size()) simulation_.kernel.timers.arm(timer_, changes_[next_].at);
    }

    void apply_due() {
        for (; next_ < changes_.size() && changes_[next_].at == simulation_.now(); ++next_) {
            const auto [at, node, down] = changes_[next_];
            nodes_up_.set(node, !down, at);
            sandboxes_.set_up(node, !down);
        }
        arm();
    }

    Simulation& simulation_;
    Sandboxes& sandboxes_;
    NodesUp& nodes_up_;
    std::vector<Change> changes_;
    std::size_t next_ = 0;
    CallbackTimer timer_{[this] { apply_due(); }};  // no daemon: calls may wait for a node to come back
};

void add_errors(Simulation& simulation, double usual) {
    const auto& shares =
        simulation.make<std::vector<double>>(simulation.get<Services>().column([usual](const Value& group) {
            return group["error_share"].is_null() ? usual : group["error_share"].number();
        }));
    if (std::ranges::max(shares) == 0) return;
    const auto maybe_fail = [&shares, &requests = simulation.get<Requests>()](Strand& strand,
                                                                              const Op* next) {
        constexpr Key kPurpose = Key().with("error");
        const bool fails = strand.key.with(kPurpose).uniform() <= shares[strand.service];
        return fails ? requests.abort(strand, Requests::kFailed) : next;
    };
    simulation.programs.add_stage("function", Layer::kRuntime,
                                  [maybe_fail](const Step& step, Builder& builder, auto& inner) {
                                      inner();
                                      if (step.via != "background") builder.then(maybe_fail);
                                  });
}

const Registration kRegistration("failures", [](Simulation& simulation, const Value& parameters) {
    if (const Value::List& changes = parameters["changes"].list(); !changes.empty())
        simulation.make<Outages>(simulation, changes);
    add_errors(simulation, parameters["error_share"].number());
});

}  // namespace
}  // namespace tailrace
