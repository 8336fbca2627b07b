#include "hardware/gpus.hpp"

namespace tailrace {
namespace {

Gpu* longest_idle(GpuNode& node, const GpuJob&) {
    return node.best_idle([](const Gpu&) { return 0; });
}

const Registration kRegistration("gpu_balance", [](Simulation& simulation, const Value&) {
    Gpus& gpus = simulation.get<Gpus>();
    gpus.make_router = [&gpus](GpuNode& node) { return gpus.first_come_router(node, longest_idle); };
});

}  // namespace
}  // namespace tailrace
