#include "platform/replica_set.hpp"

namespace tailrace {
namespace {

const Registration kRegistration("log_helping", [](Simulation& simulation, const Value&) {
    simulation.get<ReplicatedStructures>().rules().allow_helping();
});

}  // namespace
}  // namespace tailrace
