#include <algorithm>
#include <map>

#include "hardware/machine.hpp"
#include "platform/profiles.hpp"
#include "workload/outline.hpp"
#include "workload/recording.hpp"

namespace tailrace {
namespace {

// Waits in parallel branches overlap one another and the callees, so they are left to history.
class Oracle {
public:
    Oracle(Simulation& simulation, double mean_error)
        : services_(simulation.get<Services>()),
          outlines_(simulation.get<Outlines>()),
          speed_(simulation.get<Machine>().speed),
          deviation_(mean_error * kDeviationsInAMeanError) {}

    Demand foresee(const Strand& strand) {
        constexpr Key kPurpose = Key().with("prediction error");
        Steps steps;
        const Outline* outline = outlines_.of(strand.service);
        outline ? add_scripted(*outline, strand.key, false, steps) : add_recorded(strand, steps);
        const Service& service = services_[strand.service];
        const double factor = std::max(1 + deviation_ * strand.key.with(kPurpose).normal(), 0.0);
        return {factor * steps.compute * service.cpu_share / service.speed / speed_,
                factor * (steps.wait + steps.compute * (1 - service.cpu_share))};
    }

private:
    static constexpr double kDeviationsInAMeanError = 1.2533141373155003;  // √(π/2)

    struct Steps {
        double compute = 0, wait = 0;
    };

    void add_scripted(const Outline& outline, Key key, bool overlapping, Steps& steps) {
        for (const OutlinedStep& step : outline) {
            if (step.kind == OutlinedStep::kBranch) {
                if (const std::uint32_t arm = step.arm(key); arm < step.bodies.size())
                    add_scripted(step.bodies[arm], key, overlapping, steps);
            } else if (step.kind == OutlinedStep::kRepeat) {
                for (std::int64_t round = 0; round < step.times; ++round)
                    add_scripted(step.bodies.front(), step.round_key(key, round), overlapping, steps);
            } else if (step.kind == OutlinedStep::kParallel) {
                for (const Outline& body : step.bodies) add_scripted(body, key, true, steps);
            } else if (const std::string& kind = (*step.source)["kind"].text(); kind == "compute") {
                steps.compute += time(step, key);
            } else if (kind == "wait" && !overlapping) {
                steps.wait += time(step, key);
            }
        }
    }

    double time(const OutlinedStep& step, Key key) {
        const Distribution& distribution = times_.try_emplace(&step, (*step.source)["time"]).first->second;
        return double(distribution.draw(step.step_key(key)));
    }

    static void add_recorded(const Strand& strand, Steps& steps) {
        const std::vector<RecordedStep>& recorded = strand.request->steps;
        std::uint32_t overlapping_until = 0;
        for (std::uint32_t cursor = strand.cursor; cursor < recorded.size();) {
            const RecordedStep& step = recorded[cursor++];
            const bool overlapping = cursor <= overlapping_until;
            if (step.kind == kEnd && !overlapping) return;
            if (step.kind == kCompute) steps.compute += double(step.value);
            if (step.kind == kWait && !overlapping) steps.wait += double(step.value);
            if (step.kind == kParallel && !overlapping) overlapping_until = step.after;
            if (step.kind == kCall || step.kind == kSend || step.kind == kDetach) cursor = step.after;
        }
    }

    const Services& services_;
    const Outlines& outlines_;
    double speed_, deviation_;
    std::map<const OutlinedStep*, Distribution> times_;
};

const Registration kProfiles("profiles", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<Profiles>(simulation, parameters);
});

const Registration kInputAware("input_aware", [](Simulation& simulation, const Value& parameters) {
    Oracle& oracle = simulation.make<Oracle>(simulation, parameters["error"].number());
    simulation.get<Profiles>().oracle = [&oracle](const Strand& strand) { return oracle.foresee(strand); };
    const Time time = parameters["time"].integer();
    if (time == 0) return;
    const Cause cause =
        simulation.measures.cause("prediction", "Prediction", "Predicting the call from its input.");
    simulation.programs.add_stage("function", Layer::kRuntime,
                                  [=](const Step& step, Builder& builder, auto& inner) {
                                      if (step.via != "background") {
                                          builder.then([time](Strand& strand) { strand.amount = time; });
                                          Machine::work(builder, cause);
                                      }
                                      inner();
                                  });
});

}  // namespace
}  // namespace tailrace
