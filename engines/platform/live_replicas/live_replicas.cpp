#include "platform/replica_set.hpp"

namespace tailrace {
namespace {

const Registration kRegistration("live_replicas", [](Simulation& simulation, const Value& parameters) {
    ReplicatedStructures& structures = simulation.get<ReplicatedStructures>();
    structures.dispatch = parameters["dispatch"].integer();
    structures.rules().allow_changes(parameters);
    if (const Value& idle = parameters["idle_after"]; !idle.is_null())
        structures.rules().idle_after = idle.integer();
    schedule_replicas(simulation, parameters["schedule"],
                      [&structures](std::uint32_t count) { structures.set_replicas(count); });
});

}  // namespace
}  // namespace tailrace
