#include "hardware/numa.hpp"

#include "hardware/machine.hpp"

namespace tailrace {
namespace {

const Registration kRegistration("numa", [](Simulation& simulation, const Value& parameters) {
    const auto read = [&](const char* key) { return simulation.get<Machine>().nanoseconds(parameters[key]); };
    simulation.provide<Numa>(
        Numa{read("local_miss"), read("remote_miss"), read("local_line"), read("remote_line")});
});

}  // namespace
}  // namespace tailrace
