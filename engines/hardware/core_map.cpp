#include "hardware/core_map.hpp"

#include <algorithm>

#include "hardware/domains.hpp"
#include "hardware/machine.hpp"
#include "hardware/topology.hpp"

namespace tailrace {

namespace {

// The first core of each part of a node.
std::vector<std::uint32_t> cut_of_a_node(const Machine& machine, const Domains* domains) {
    std::vector<std::uint32_t> firsts;
    for (std::uint32_t core = 0; domains && core < machine.cores_per_node;
         core += domains->neighbourhood(0, core).count) {
        firsts.push_back(core);
        if (firsts.size() * machine.nodes > Measures::kMostPlaces) return {0};
    }
    return domains ? firsts : std::vector<std::uint32_t>{0};
}

}  // namespace

void declare_core_map(Simulation& simulation) {
    const Machine& machine = simulation.get<Machine>();
    const Domains* domains = simulation.find<Domains>();
    const Topology& topology = simulation.get<Topology>();
    std::vector<std::uint32_t> firsts = cut_of_a_node(machine, domains);
    const char* noun = firsts.size() > 1                ? domains->noun()
                       : topology.caches_per_socket > 1 ? "cache"
                                                        : "socket";
    if (firsts.size() == 1 && std::size_t{topology.caches} * machine.nodes <= Measures::kMostPlaces) {
        for (std::uint32_t cache = 1; cache < topology.caches; ++cache)
            firsts.push_back(topology.cores_of_cache(cache).first);
    }
    const NodeId together = NodeId((machine.nodes - 1) / Measures::kMostPlaces + 1);

    Places places{firsts.size() > 1 ? noun : together > 1 ? "group of nodes" : "node", {}, {}};
    for (NodeId node = 0; node < machine.nodes; node += together) {
        const NodeId nodes = std::min(together, machine.nodes - node);
        const std::string name =
            nodes > 1 ? "nodes " + std::to_string(node) + " to " + std::to_string(node + nodes - 1)
                      : "node " + std::to_string(node);
        for (std::size_t part = 0; part < firsts.size(); ++part) {
            const std::uint32_t end = part + 1 < firsts.size() ? firsts[part + 1] : machine.cores_per_node;
            places.names.emplace_back(
                firsts.size() > 1 ? name + ", " + places.noun + " " + std::to_string(part) : name);
            places.capacities.push_back(double(nodes) * (end - firsts[part]));
        }
    }
    const auto busy_times = [&simulation, &machine, firsts, together, count = places.names.size()] {
        Window::Totals times(count);
        machine.for_each_core([&](const Core& core) {
            const auto part = std::size_t(std::ranges::upper_bound(firsts, core.index) - firsts.begin()) - 1;
            times[core.node / together * firsts.size() + part] += double(core.busy_time(simulation.now()));
        });
        return times;
    };
    simulation.measures.heat_map(
        {"utilization.cpu", "CPU utilization", "share", "The share of each place's cores that is busy."},
        std::move(places), busy_times);
}

}  // namespace tailrace
