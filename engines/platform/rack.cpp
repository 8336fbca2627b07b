// Which cores and slices each sandbox has, and which strand runs on them.
#include "platform/rack.hpp"

#include <algorithm>

namespace tailrace {

namespace {

constexpr RackResource kRackResources[] = {kRackCores, kRackSlices};

std::int64_t units_of(std::int64_t amount, std::int64_t unit) { return (amount + unit - 1) / unit; }
bool covers(RackAmounts free, RackAmounts wanted) { return free[0] >= wanted[0] && free[1] >= wanted[1]; }

}  // namespace

Rack::Rack(Simulation& simulation, const Value& parameters)
    : simulation_(simulation),
      machine_(simulation.get<Machine>()),
      topology_(simulation.get<Topology>()),
      sandboxes_(simulation.get<Sandboxes>()),
      spans_(parameters["spans"].flag()),
      usual_cores_(parameters["cores_per_sandbox"].integer()),
      slice_(parameters["slice"].integer()),
      refill_(parameters["slices_per_refill"].integer()),
      cause_(simulation.measures.cause("rack_queue", "Rack queue",
                                       "Waiting until the hosts have the cores or the memory.")),
      racks_(machine_.nodes),
      placed_(simulation.window.meter()),
      unplaced_(simulation.window.meter()),
      hosts_used_(simulation.window.meter()),
      owned_(simulation.window.meter()) {
    sandboxes_.on_new([this](Sandbox& sandbox) { admit(sandbox); });
    simulation.get<Instances>().on_stop([this](const Instance& instance) { remove(instance); });
    add_stages();
    declare_metrics();
}

void Rack::add_stages() {
    struct Asking final : Frame {
        explicit Asking(std::int64_t count) : left(count) {}
        std::int64_t left;
    };
    // A sandbox that falls idle may be evicted for one that waits.
    struct Call final : Frame {
        Call(Rack& of_rack, NodeId on_node) : rack(of_rack), node(on_node) {}
        void unwind(Strand&) override { rack.review_soon(node); }
        Rack& rack;
        NodeId node;
    };
    Programs& programs = simulation_.programs;
    for (const char* kind : {"rack_request", "mapping_change"})
        programs.add_stage(kind, Layer::kAction, [](auto&, auto&, auto&) {});
    // It asks for each core and each refill in turn, and gets them all at once, so none holds a part and
    // waits.
    programs.add_stage("start", Layer::kGate, [this](auto&, Builder& builder, auto& inner) {
        builder.then([this](Strand& strand) {
            const RackAmounts wanted = needs(Sandbox::of(strand));
            strand.push<Asking>(wanted[kRackCores] + units_of(wanted[kRackSlices], refill_));
        });
        const Op& again = builder.then([](Strand& strand) { --strand.top<Asking>().left; });
        builder.expand({"rack_request"});
        builder.then([this, &again](Strand& strand, const Op* next) {
            if (strand.top<Asking>().left > 0) return &again;
            strand.pop();
            Tenant& tenant = tenant_of(strand);
            if (!tenant.placed && !tenant.queued) ask(tenant);
            return tenant.placed ? next : tenant.starting.park(strand, cause_);
        });
        inner();
        builder.then([this](Strand& strand) { review_soon(strand.instance->node); });
    });
    programs.add_stage("invoke", Layer::kAdmission, [this](auto&, Builder& builder, auto& inner) {
        builder.then([this](Strand& strand) { strand.push<Call>(*this, strand.instance->node); });
        inner();
        builder.then([](Strand& strand) { strand.unwind<Call>(); });
    });
}

void Rack::ready(Strand& strand) {
    Tenant& tenant = tenant_of(strand);
    if (tenant.idle.empty())
        return void(tenant.waiting.park_with_claim(strand, tenant.placed ? machine_.core_queue : cause_));
    Core& core = *tenant.idle.back();
    tenant.idle.pop_back();
    give(core, strand);
}

void Rack::give(Core& core, Strand& strand) {
    racks_[core.node]->given[core.index] = true;
    machine_.dispatch(core, strand);
}

void Rack::freed(Core& core) {
    Hosts& hosts = *racks_[core.node];
    hosts.given[core.index] = false;
    Tenant* owner = hosts.owners[core.index];
    if (!owner) return;
    owner->waiting.empty() ? owner->idle.push_back(&core) : give(core, owner->waiting.take_first());
}

Rack::Hosts& Rack::hosts_of(NodeId node) {
    std::unique_ptr<Hosts>& hosts = racks_[node];
    if (hosts) return *hosts;
    hosts = std::make_unique<Hosts>(*this, node, simulation_.window.backlog());
    for (HostId host = 0; host < topology_.sockets; ++host)
        hosts->free.push_back(
            {topology_.cores_of_socket(host).count, machine_.memory / topology_.sockets / slice_});
    hosts->owners.resize(machine_.cores_per_node);
    hosts->given.resize(machine_.cores_per_node);
    return *hosts;
}

RackAmounts Rack::needs(const Sandbox& sandbox) const {
    const std::int64_t cores = simulation_.get<Services>()[sandbox.service].cores;
    return {cores == kNoLimit ? usual_cores_ : cores,
            std::max<std::int64_t>(units_of(sandbox.memory(), slice_), 1)};
}

void Rack::admit(Sandbox& sandbox) {
    while (sandbox.slot >= tenants_.size()) tenants_.emplace_back(simulation_.window.backlog());
    Tenant& tenant = tenants_[sandbox.slot];
    tenant.sandbox = &sandbox;
    tenant.held.assign(topology_.sockets, {});
    if (sandbox.running() && !place(tenant)) ask(tenant);
}

void Rack::ask(Tenant& tenant) {
    Hosts& hosts = hosts_of(tenant.sandbox->node);
    if (hosts.unplaced.empty() && place(tenant)) return;
    hosts.unplaced.push_back(tenant);
    tenant.queued = true;
    unplaced_.add(1, simulation_.now());
    review_soon(hosts.node);
}

bool Rack::place(Tenant& tenant) {
    if (!grant(tenant, needs(*tenant.sandbox))) return false;
    tenant.placed = true;
    placed_.add(1, simulation_.now());
    if (tables) tables->placed(tenant);
    return true;
}

// All that is wanted, or nothing.
bool Rack::grant(Tenant& tenant, RackAmounts wanted) {
    constexpr std::int64_t kMostChoices = 1 << 16;
    Hosts& hosts = hosts_of(tenant.sandbox->node);
    if (!list_hosts(tenant, hosts, wanted)) return false;
    for (const RackResource resource : kRackResources) {
        const std::int64_t at_once = units_of(wanted[resource], kMostChoices);
        for (std::int64_t left = wanted[resource]; left > 0;) {
            candidates_.clear();
            for (const HostId host : listed_) {
                if (hosts.free[host][resource] > 0) candidates_.push_back(host);
            }
            const HostId host = choice && spans_ ? choice->choose(tenant, resource, candidates_, hosts.free)
                                                 : std::ranges::min(candidates_, {}, [&](HostId each) {
                                                       return tenant.held[each][resource];
                                                   });
            const std::int64_t count = std::min({left, at_once, hosts.free[host][resource]});
            take(tenant, hosts, host, resource, count);
            left -= count;
        }
    }
    return true;
}

// Lists the hosts that a grant may use, and says whether they have enough.
bool Rack::list_hosts(const Tenant& tenant, const Hosts& hosts, RackAmounts wanted) {
    listed_.resize(topology_.sockets);
    for (HostId host = 0; host < listed_.size(); ++host) listed_[host] = host;
    const auto in_use = [&](HostId host) { return tenant.held[host] != RackAmounts{}; };
    const auto suffices = [&](HostId host) { return covers(hosts.free[host], wanted); };
    if (!spans_)
        std::erase_if(listed_,
                      [&](HostId host) { return !suffices(host) || (tenant.placed && !in_use(host)); });
    if (listed_.empty()) return false;
    if (choice && !spans_) listed_.assign(1, choice->choose(tenant, kRackCores, listed_, hosts.free));
    if (!choice) {
        // Those in use come first, then any that suffices alone, then those that give the most of what is
        // wanted.
        std::ranges::sort(listed_, {}, [&](HostId host) {
            double part = 1;
            for (const RackResource resource : kRackResources) {
                if (wanted[resource])
                    part = std::min(part, double(hosts.free[host][resource]) / double(wanted[resource]));
            }
            return std::tuple(!in_use(host), -part, -hosts.free[host][kRackCores], host);
        });
    }
    RackAmounts free{};
    for (std::size_t index = 0; index < listed_.size(); ++index) {
        const HostId host = listed_[index];
        if (!choice && !in_use(host) && covers(free, wanted)) return listed_.resize(index), true;
        for (const RackResource resource : kRackResources) free[resource] += hosts.free[host][resource];
    }
    return covers(free, wanted);
}

// Within a host, the first free cores.
void Rack::take(Tenant& tenant, Hosts& hosts, HostId host, RackResource resource, std::int64_t count) {
    if (tenant.first_host == kNowhere) tenant.first_host = host;
    tenant.last_host = host;
    if (resource == kRackCores) {
        hosts_used_.add(tenant.held[host][kRackCores] == 0, simulation_.now());
        owned_.add(count, simulation_.now());
        std::uint32_t index = topology_.cores_of_socket(host).first;
        for (std::int64_t left = count; left > 0; ++index) {
            if (hosts.owners[index]) continue;
            hosts.owners[index] = &tenant;
            tenant.cores.push_back(&machine_.core(hosts.node, index));
            if (!hosts.given[index]) tenant.idle.push_back(tenant.cores.back());
            --left;
        }
    }
    hosts.free[host][resource] -= count;
    tenant.held[host][resource] += count;
    tenant.total[resource] += count;
}

bool Rack::refill(Strand& strand, std::int64_t bytes) {
    Tenant& tenant = tenant_of(strand);
    if (tenant.cached >= bytes) return true;  // another thread's refill came first
    const std::int64_t slices = units_of(bytes - tenant.cached, refill_ * slice_) * refill_;
    const NodeId node = strand.instance->node;
    while (!grant(tenant, {0, slices})) {
        if (!evict(node)) return hosts_of(node).short_of_memory.park(strand, cause_), false;
    }
    tenant.cached += slices * slice_;
    tenant.grown += slices * slice_;
    sandboxes_.memory.add(node, slices * slice_, strand.now());
    return true;
}

void Rack::remove(const Instance& instance) {
    Tenant& tenant = tenants_[instance.slot];
    assert(tenant.waiting.empty() && tenant.starting.empty());
    Hosts& hosts = hosts_of(instance.node);
    const Time now = simulation_.now();
    if (std::exchange(tenant.queued, false)) {
        tenant.unlink();
        unplaced_.add(-1, now);
    }
    placed_.add(-int(std::exchange(tenant.placed, false)), now);
    owned_.add(-tenant.total[kRackCores], now);
    for (HostId host = 0; host < tenant.held.size(); ++host) {
        hosts_used_.add(-int(tenant.held[host][kRackCores] > 0), now);
        for (const RackResource resource : kRackResources)
            hosts.free[host][resource] += tenant.held[host][resource];
    }
    for (const Core* core : tenant.cores) hosts.owners[core->index] = nullptr;
    sandboxes_.memory.add(instance.node, -tenant.grown, now);
    tenant.cores.clear();
    tenant.idle.clear();
    tenant.total = {};
    tenant.cached = tenant.mapped = tenant.grown = 0;
    tenant.first_host = tenant.last_host = kNowhere;
    review_soon(instance.node);
}

void Rack::review_soon(NodeId node) {
    Hosts& hosts = hosts_of(node);
    if (!hosts.armed() && !(hosts.unplaced.empty() && hosts.short_of_memory.empty()))
        simulation_.kernel.timers.arm(hosts, simulation_.now());
}

// Sandboxes are placed in order of asking.
void Rack::review(Hosts& hosts) {
    hosts.short_of_memory.wake_all();
    while (!hosts.unplaced.empty()) {
        Tenant& tenant = hosts.unplaced.front();
        if (!place(tenant)) {
            if (evict(hosts.node)) continue;
            return;
        }
        tenant.unlink();
        tenant.queued = false;
        unplaced_.add(-1, simulation_.now());
        if (!tenant.starting.empty()) {  // the calls that wait for its start have so far waited for the rack
            const Time since = tenant.starting.first().blamed_since();
            tenant.sandbox->holds.for_each([&](Hold& hold) {
                hold.strand.charge(cause_, simulation_.now() - std::max(since, hold.strand.blamed_since()));
            });
            tenant.starting.wake_all();
        }
        while (!tenant.waiting.empty() && !tenant.idle.empty()) ready(tenant.waiting.take_first());
    }
}

bool Rack::evict(NodeId node) {
    Scaler& scaler = simulation_.get<Scaler>();
    if (scaler.evictable(node) <= 0) return false;
    scaler.evict(node);
    return true;
}

void Rack::declare_metrics() {
    Measures& measures = simulation_.measures;
    measures.metric({"rack.hosts_per_sandbox", "Hosts of a sandbox", "",
                     "The mean number of hosts on which a sandbox has cores."},
                    [this] { return Amount(hosts_used_.seconds(), placed_.seconds()); });
    const Description unplaced{"rack.waiting_sandboxes", "Waiting sandboxes", "",
                               "Those that wait until the hosts have room.", Better::kLower};
    measures.metric(unplaced, [this] { return Amount(unplaced_.seconds(), simulation_.window.seconds()); });
    measures.series(unplaced, unplaced_);
    measures.utilization("rack_cores", "Owned cores",
                         "The share of all cores that sandboxes own, busy or not.", owned_,
                         double(machine_.nodes) * machine_.cores_per_node);
}

}  // namespace tailrace
