// A rack under one operating system. The rack is one node, and its hosts are that node's sockets. A sandbox
// owns whole cores and slices of memory on them. Mechanisms that use this need "a rack".
//
//   rack_request     the strand asks for a core or for memory; it is free unless a mechanism adds a stage
//   mapping_change   the strand, which has a core, changes its sandbox's mappings; likewise
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "core/tally.hpp"
#include "hardware/machine.hpp"
#include "hardware/topology.hpp"
#include "platform/sandboxes.hpp"

namespace tailrace {

enum RackResource : std::size_t { kRackCores, kRackSlices };
using RackAmounts = std::array<std::int64_t, 2>;  // by `RackResource`
using HostId = std::uint32_t;

// What a sandbox has of its rack.
struct Tenant : Link<> {
    explicit Tenant(Backlog& backlog) : waiting(&backlog), starting(&backlog) {}
    // The part of its cores or slices that lies off the host.
    double share_off(HostId host, RackResource resource) const {
        return 1 - double(held[host][resource]) / double(total[resource]);
    }

    Sandbox* sandbox = nullptr;
    bool placed = false, queued = false;
    HostId first_host = kNowhere, last_host = kNowhere;  // of its grants
    std::vector<RackAmounts> held;                       // by host
    RackAmounts total{};
    std::vector<Core*> cores, idle;
    std::int64_t cached = 0, mapped = 0, grown = 0;  // bytes, beyond those that it began with
    WaitList waiting, starting;
};

// The seam that says where a core or a slice comes from. Without one, a sandbox takes the fewest hosts.
class HostChoice {
public:
    virtual ~HostChoice() = default;
    // One of `candidates`, which all have room. `free` is by host.
    virtual HostId choose(const Tenant& tenant, RackResource resource, const std::vector<HostId>& candidates,
                          const std::vector<RackAmounts>& free) = 0;
};

// The seam that knows which hosts have a copy of a sandbox's page table. Without one, its first host has.
class PageTables {
public:
    virtual ~PageTables() = default;
    virtual void placed(const Tenant& tenant) = 0;
    virtual bool has_copy(const Tenant& tenant, HostId host) const = 0;
};

class Rack final : public Scheduler {
public:
    Rack(Simulation& simulation, const Value& parameters);

    static Rack& of(Simulation& simulation) { return static_cast<Rack&>(simulation.get<Scheduler>()); }

    void ready(Strand& strand) override;
    void freed(Core& core) override;

    Tenant& tenant_of(const Strand& strand) { return tenants_[strand.instance->slot]; }
    // Adds whole refills to the tenant's cache until it holds `bytes`. If it cannot, it parks the strand,
    // which should then try again.
    bool refill(Strand& strand, std::int64_t bytes);

    // While mechanisms are installed.
    HostChoice* choice = nullptr;
    PageTables* tables = nullptr;

private:
    struct Hosts final : Timer {
        Hosts(Rack& of_rack, NodeId of_node, Backlog& backlog)
            : rack(of_rack), node(of_node), short_of_memory(&backlog) {}
        void fire() override { rack.review(*this); }

        Rack& rack;
        NodeId node;
        std::vector<RackAmounts> free;  // by host
        std::vector<Tenant*> owners;    // by core
        std::vector<bool> given;        // by core: it is with the machine, and will be `freed`
        List<Tenant> unplaced;
        WaitList short_of_memory;
    };

    Hosts& hosts_of(NodeId node);
    void add_stages();
    void give(Core& core, Strand& strand);
    RackAmounts needs(const Sandbox& sandbox) const;
    void admit(Sandbox& sandbox);
    void ask(Tenant& tenant);
    bool place(Tenant& tenant);
    bool grant(Tenant& tenant, RackAmounts wanted);
    bool list_hosts(const Tenant& tenant, const Hosts& hosts, RackAmounts wanted);
    void take(Tenant& tenant, Hosts& hosts, HostId host, RackResource resource, std::int64_t count);
    void remove(const Instance& instance);
    void review_soon(NodeId node);
    void review(Hosts& hosts);
    bool evict(NodeId node);
    void declare_metrics();

    Simulation& simulation_;
    Machine& machine_;
    const Topology& topology_;
    Sandboxes& sandboxes_;
    const bool spans_;
    const std::int64_t usual_cores_, slice_, refill_;
    const Cause cause_;
    std::deque<Tenant> tenants_;                 // by slot
    std::vector<std::unique_ptr<Hosts>> racks_;  // by node
    std::vector<HostId> listed_, candidates_;
    Meter &placed_, &unplaced_, &hosts_used_, &owned_;
};

}  // namespace tailrace
