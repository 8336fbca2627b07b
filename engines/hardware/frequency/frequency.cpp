#include "hardware/frequencies.hpp"

namespace tailrace {
namespace {

const Registration kRegistration("frequency", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<Frequencies>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
