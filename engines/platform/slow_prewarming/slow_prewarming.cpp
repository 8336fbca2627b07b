#include "core/tally.hpp"
#include "platform/prewarming.hpp"
#include "platform/profiles.hpp"
#include "platform/workflow_plans.hpp"

namespace tailrace {
namespace {

class SlowPrewarming final : private Profiles::Observer {
public:
    explicit SlowPrewarming(Simulation& simulation)
        : sandboxes_(simulation.get<Sandboxes>()),
          router_(simulation.get<Router>()),
          scaler_(simulation.get<Prewarming>()),
          starts_(simulation, {"slow_prewarming.starts", "Pre-warmed sandboxes", "",
                               "Sandboxes that were started for a later function of a request."}) {
        sandboxes_.watch();
        simulation.get<Profiles>().observe(*this);
        simulation.get<WorkflowPlans>().on_expected = [this](Strand& request, ServiceId function,
                                                             Time begins) {
            if (scaler_.count(function) == 0) start(request, function, begins);
        };
    }

private:
    // It goes where the router would send the function's call now.
    void start(Strand& request, ServiceId function, Time deadline) {
        const ServiceId entry = std::exchange(request.service, function);
        const NodeId node = router_.choose(request, sandboxes_.nodes());
        request.service = entry;
        if (const Sandbox* sandbox = scaler_.start(function, node)) {
            deadlines_[*sandbox] = deadline;
            starts_.add(request);
        }
    }

    void began(Invocation& invocation, Invocation*, Strand& strand) override {
        if (invocation.is_start)
            invocation.deadline = deadlines_[*strand.instance].value_or(Invocation::kAtOnce);
    }

    Sandboxes& sandboxes_;
    Router& router_;
    const Prewarming& scaler_;
    Tally starts_;
    ByInstance<std::optional<Time>> deadlines_;
};

const Registration kRegistration("slow_prewarming", [](Simulation& simulation, const Value&) {
    simulation.make<SlowPrewarming>(simulation);
});

}  // namespace
}  // namespace tailrace
