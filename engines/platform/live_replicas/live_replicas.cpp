#include "platform/replica_set.hpp"

namespace tailrace {
namespace {

const Registration kRegistration("live_replicas", [](Simulation& simulation, const Value& parameters) {
    ReplicatedStructures& structures = simulation.get<ReplicatedStructures>();
    structures.dispatch = parameters["dispatch"].integer();
    structures.rules().allow_changes(parameters);
    if (const Value& idle = parameters["idle_after"]; !idle.is_null())
        structures.rules().idle_after = idle.integer();
    for (const Value& change : parameters["schedule"].list()) {
        const auto count = std::uint32_t(change["replicas"].integer());
        // No daemon, since the change may be what ends a stall.
        simulation.kernel.timers.arm(
            simulation.make<CallbackTimer>([&structures, count] { structures.set_replicas(count); }),
            change["at"].integer());
    }
});

}  // namespace
}  // namespace tailrace
