// Step scaling on a percentile of each service's latency.
#include "platform/autoscalers/autoscaler.hpp"
#include "platform/tail_limits.hpp"

namespace tailrace {
namespace {

class LatencyTarget final : public Autoscaler {
public:
    LatencyTarget(Simulation& simulation, const Value& parameters)
        : Autoscaler(simulation, parameters,
                     {.queueing = Queueing::kAtEachReplica,
                      .fewest_replicas = 1,
                      .period = parameters["check_every"].integer(),
                      .settling_time =
                          parameters["tail_window"].integer() + parameters["scale_in_window"].integer()}),
          window_(parameters["tail_window"].integer()),
          scale_in_window_(parameters["scale_in_window"].integer()),
          percentile_(parameters["tail_percentile"].number()),
          step_(parameters["scale_out_replicas"].integer()),
          high_(simulation, std::vector(services_.size(), parameters["scale_out_at"].number()), period_,
                window_),
          over_limit_(simulation, std::vector(services_.size(), 1.0), period_, window_),
          histories_(services_.size()),
          over_(simulation.window.meters(services_.size())) {
        simulation.get<TailLimits>().on_call(
            [this, low = parameters["scale_in_at"].number()](ServiceId service, double share) {
                histories_[service].since_then.add(share > low);
                wake(service);
            });
        declare_time_over();
    }

private:
    struct History {
        Time grown = -kEndOfTime;  // when its last new replica became ready
        Time then = 0;             // when the present `scale_in_window` began
        TailCount since_then;
    };

    void became_ready(Sandbox& sandbox) override {
        if (!scaled(sandbox.service)) return;
        const Time now = simulation_.now();
        histories_[sandbox.service] = {now, now, {}};
        wake(sandbox.service);
    }

    bool tick(ServiceId service, std::size_t) override {
        History& history = histories_[service];
        const Time now = simulation_.now();
        const TailCount recent = high_.count(service);
        Meter& over = over_[service];
        over.add(over_limit_.count(service).above(percentile_) - over.level(), now);
        if (recent.above(percentile_) && !growing(service) && now >= history.grown + window_) {
            resize(service, bounded(service, wanted(service) + step_));
            history = {history.grown, now, {}};
        } else if (now >= history.then + scale_in_window_) {
            if (!history.since_then.above(percentile_))
                resize(service, bounded(service, wanted(service) - 1));
            history = {history.grown, now, {}};
        }
        return recent.calls > 0 || history.since_then.calls > 0 || wanted(service) > least(service);
    }

    void declare_time_over() {
        const Window& window = simulation_.window;
        const Description description{
            "tail_limit.time_over_share", "Time over the limit", "share",
            "The share of time for which the percentile of a service's recent calls is over its tail limit.",
            Better::kLower};
        simulation_.measures.service_metric(description, [this, &window](ServiceId service) {
            return Amount(over_[service].seconds(), window.seconds());
        });
        simulation_.measures.metric(description, [this, &window] {
            double seconds = 0, watched = 0;
            for (ServiceId id = 0; id < services_.size(); ++id) {
                seconds += over_[id].seconds();
                watched += scaled(id);
            }
            return Amount(seconds, watched * window.seconds());
        });
    }

    Time window_, scale_in_window_;
    double percentile_;
    std::int64_t step_;
    TailWindow high_, over_limit_;
    std::vector<History> histories_;
    std::span<Meter> over_;
};

const Registration kRegistration("latency_target", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<Scaler, LatencyTarget>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
