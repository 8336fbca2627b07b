#include "hardware/power_caps.hpp"

namespace tailrace {
namespace {

const Registration kRegistration("power_cap", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<PowerCaps>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
