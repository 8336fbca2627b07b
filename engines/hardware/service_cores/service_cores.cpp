// Kernel data is tied to the first last-level cache, and so its calls to that cache's cores (Lee, Georgia
// Tech 2013, §3.5).
#include "hardware/kernel_classes.hpp"
#include "hardware/region_map.hpp"

namespace tailrace {
namespace {

void declare_utilization(Simulation& simulation, CoreRange cores) {
    const Machine& machine = simulation.get<Machine>();
    Meter& busy = simulation.window.meter();
    simulation.window.before_reading([=, &simulation, &machine, &busy, entered = Wide{0}]() mutable {
        Wide all = 0;
        machine.for_each_core([&](const Core& core) {
            if (contains(cores, core.index)) all += core.busy_time(simulation.now());
        });
        busy.add_area(all - std::exchange(entered, all));
    });
    simulation.measures.utilization("service_cores", "Service core utilization",
                                    "The share of the cores of the kernel's cache that is busy.", busy,
                                    double(machine.nodes) * cores.count);
}

const Registration kRegistration("service_cores", [](Simulation& simulation, const Value& parameters) {
    RegionMap& map = simulation.get<RegionMap>();
    const DataSets& sets = simulation.get<DataSets>();
    const std::string& layout = parameters["layout"].text();
    const std::array apart{layout != "net", layout != "fs", layout == "kernel"};  // by `KernelClass`
    map.on_new.emplace_back([=, &map, &sets](const Instance& instance) {
        const SetId own = sets.own_sets(instance.service);
        for (SetId set = 0; set < own + kKernelClassNames.size(); ++set) {
            if (set >= own && apart[set - own]) {
                map.fix(instance, set, {0, 1});
            } else if (!map.regioned && !map.of(instance)[set].fixed) {
                map.fix(instance, set, {1, map.topology.caches - 1});
            }
        }
    });
    declare_utilization(simulation, map.topology.cores_of_cache(0));
});

}  // namespace
}  // namespace tailrace
