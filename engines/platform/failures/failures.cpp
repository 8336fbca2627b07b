#include <algorithm>

#include "core/tally.hpp"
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

struct PendingCrash final : Frame, Timer {
    PendingCrash(Sandboxes& owner, Tally& count, Strand& holder)
        : Timer(Kind::kDaemon),
          sandboxes(owner),
          crashes(count),
          strand(holder),
          sandbox(Sandbox::of(holder)) {}
    void unwind(Strand&) override { strand.kernel.timers.cancel(*this); }
    void fire() override {
        crashes.add(strand);
        sandboxes.kill(sandbox);
    }

    Sandboxes& sandboxes;
    Tally& crashes;
    Strand& strand;
    Sandbox& sandbox;
};

void add_crashes(Simulation& simulation, double usual) {
    const auto& rates =
        simulation.make<std::vector<double>>(simulation.get<Services>().column([usual](const Value& group) {
            return group["crash_rate"].is_null() ? usual : group["crash_rate"].number();
        }));
    if (std::ranges::max(rates) == 0) return;
    Sandboxes& sandboxes = simulation.get<Sandboxes>();
    sandboxes.watch();
    Tally& crashes = simulation.make<Tally>(
        simulation, Description{"failures.crashes", "Crashes", "",
                                "Sandboxes that the requests' calls crash.", Better::kLower});
    const auto begin = [&rates, &sandboxes, &crashes](Strand& strand) {
        constexpr Key kPurpose = Key().with("crash");
        PendingCrash& crash = strand.push<PendingCrash>(sandboxes, crashes, strand);
        if (const double rate = rates[strand.service]; rate > 0) {
            const Time after = to_time(strand.key.with(kPurpose).exponential() / rate * kSecond);
            if (after < kEndOfTime) strand.kernel.timers.arm(crash, strand.now() + after);
        }
    };
    simulation.programs.add_stage("invoke", Layer::kRuntime,
                                  [begin](const Step& step, Builder& builder, auto& inner) {
                                      if (step.via == "background") return inner();
                                      builder.then(begin);
                                      inner();
                                      builder.then([](Strand& strand) { strand.unwind<PendingCrash>(); });
                                  });
}

const Registration kRegistration("failures", [](Simulation& simulation, const Value& parameters) {
    if (const Value::List& changes = parameters["changes"].list(); !changes.empty())
        simulation.make<Outages>(simulation, changes);
    add_errors(simulation, parameters["error_share"].number());
    add_crashes(simulation, parameters["crash_rate"].number());
});

}  // namespace
}  // namespace tailrace
