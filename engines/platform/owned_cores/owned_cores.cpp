#include "hardware/owned_cores.hpp"

#include <deque>

#include "core/instances.hpp"
#include "core/tally.hpp"
#include "platform/owned_cores/queue_chunks.hpp"
#include "platform/sandboxes.hpp"

namespace tailrace {
namespace {

class OwnedScheduler final : public OwnedCores {
public:
    OwnedScheduler(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          machine_(simulation.get<Machine>()),
          services_(simulation.get<Services>()),
          background_(services_.column([](const Value& group) { return char(group.has("threads")); })),
          poll_(parameters["poll"].integer()) {
        const std::int64_t usual = parameters["cores_per_sandbox"].integer();
        for (ServiceId id = 0; id < services_.size(); ++id) {
            if (!background_[id] && services_[id].cores == kNoLimit) services_[id].cores = usual;
        }
        count_calls();
        charge_queue_operations(to_time(machine_.nanoseconds(parameters["queue_operation"])));
        simulation.when_installed([this] { deal_cores(); });
    }

    void ready(Strand& strand) override {
        if (background_[strand.instance->service]) return ready_in_background(strand);
        Owner& owner = owner_of(*strand.instance);
        const Time seen = seen_at(owner);
        const std::int64_t ahead = owner.waiting.size(), idle = std::ssize(owner.idle);
        if (ahead == 0 && idle > 0 && seen == strand.now()) {
            give_idle_core(owner, strand);
        } else {
            owner.waiting.park_with_claim(strand, ahead < idle ? polling_
                                                  : ahead < owner.cores - owner.running
                                                      ? reclaiming
                                                      : machine_.core_queue);
            if (owner.running < owner.cores) look_by(owner, seen);
        }
        if (lender) lender->note(owner);
    }

    void freed(Core& core) override {
        Node& node = nodes_[core.node];
        if (core.index >= node.users.size()) {
            if (node.borrowers.empty()) return node.unowned.add(core);
            return machine_.dispatch(core, node.borrowers.take_first());
        }
        Owner* owner = node.users[core.index];
        if (!owner) return lender->freed(core);
        --owner->running;
        give_back(core, *owner);
    }

    const std::vector<CoreOwner*>& owners(NodeId node) const override { return nodes_[node].owners; }
    WaitList& borrowers(NodeId node) override { return nodes_[node].borrowers; }

    // Work that waits has a look coming already.
    void review_soon(CoreOwner& owner) override {
        if (owner.waiting.empty()) look_by(static_cast<Owner&>(owner), simulation_.now());
    }

    Core& take(CoreOwner& owner) override {
        Core& core = *owner.idle.front();
        owner.idle.erase(owner.idle.begin());
        nodes_[core.node].users[core.index] = nullptr;
        return core;
    }

    void give_back(Core& core, CoreOwner& to) override {
        Owner& owner = *(nodes_[core.node].users[core.index] = &static_cast<Owner&>(to));
        owner.idle.push_back(&core);
        owner.freed_at = simulation_.now();
        if (!owner.waiting.empty()) return give_idle_core(owner, owner.waiting.take_first());
        tell_of_less_work(owner);
    }

private:
    struct Owner final : CoreOwner, Timer {
        Owner(OwnedScheduler& of, Backlog& backlog) : CoreOwner(backlog), scheduler(of) {}
        void fire() override { scheduler.look(*this); }
        bool taken() const { return sandbox && sandbox->serial == serial && sandbox->alive(); }

        OwnedScheduler& scheduler;
        ServiceId service = 0;
        std::int64_t entries = 0;  // of its queue in hardware
        Time freed_at = -1, look_at = 0;
        const Sandbox* sandbox = nullptr;  // the last to have the cores, if it still has that serial
        std::uint64_t serial = 0;
    };

    struct Node {
        Node(Machine& machine, NodeId id, std::uint32_t owned)
            : users(owned), unowned(machine, id, {owned, machine.cores_per_node - owned}) {}

        std::vector<CoreOwner*> owners;
        std::vector<Owner*> users;  // by owned core; none while it is away
        IdleCores unowned;
        WaitList borrowers;  // no backlog, since background work always wants more
    };

    struct Call final : Frame {
        explicit Call(Owner& of) : owner(of) { ++owner.calls; }
        void unwind(Strand&) override {
            --owner.calls;
            owner.scheduler.tell_of_less_work(owner);
        }
        Owner& owner;
    };

    void deal_cores() {
        std::vector<std::vector<ServiceId>> replicas(machine_.nodes);
        for (ServiceId id = 0; id < services_.size(); ++id) {
            for (std::int64_t replica = 0; !background_[id] && replica < services_[id].replicas; ++replica)
                replicas[(services_[id].first_node + std::size_t(replica)) % machine_.nodes].push_back(id);
        }
        for (NodeId id = 0; id < machine_.nodes; ++id) deal_cores(id, replicas[id]);
        if (simulation_.find<CoreManager>()) poll_ = 0;
        polling_ = poll_ == 0 ? machine_.core_queue
                              : simulation_.measures.cause("poll", "Polling",
                                                           "Ready beside an idle core, until the next poll.");
    }

    void deal_cores(NodeId id, const std::vector<ServiceId>& replicas) {
        std::vector<std::int64_t> cores;
        std::int64_t owned = 0;
        for (const ServiceId service : replicas) owned += cores.emplace_back(services_[service].cores);
        if (owned > machine_.cores_per_node) throw std::logic_error("sandboxes own more than a node's cores");
        cores.push_back(machine_.cores_per_node - owned);  // background work has a queue, too
        const QueueChunks* chunks = simulation_.find<QueueChunks>();
        const std::vector<std::int64_t> entries =
            chunks ? chunks->divide(cores) : decltype(cores)(cores.size());

        Node& node = nodes_.emplace_back(machine_, id, std::uint32_t(owned));
        std::uint32_t next_core = 0;
        for (std::size_t index = 0; index < replicas.size(); ++index) {
            Owner& owner = owners_.emplace_back(*this, simulation_.window.backlog());
            owner.number = std::uint32_t(owners_.size() - 1);
            owner.node = id;
            owner.service = replicas[index];
            owner.cores = cores[index];
            owner.entries = entries[index];
            node.owners.push_back(&owner);
            for (; std::ssize(owner.idle) < owner.cores; ++next_core) {
                node.users[next_core] = &owner;
                owner.idle.push_back(&machine_.core(id, next_core));
            }
        }
    }

    Owner& owner_of(const Instance& instance) {
        Owner*& found = by_instance_[instance];
        if (found) return *found;
        for (CoreOwner* each : nodes_[instance.node].owners) {
            Owner& owner = static_cast<Owner&>(*each);
            if (owner.service != instance.service || owner.taken()) continue;
            owner.sandbox = &static_cast<const Sandbox&>(instance);
            owner.serial = instance.serial;
            return *(found = &owner);
        }
        throw std::logic_error("a sandbox runs where it owns no cores");
    }

    void count_calls() {
        simulation_.programs.add_stage(
            "invoke", Layer::kAdmission, [this](const Step& step, Builder& builder, auto& inner) {
                if (step.via == "background") return inner();
                builder.then([this](Strand& strand) {
                    Owner& owner = strand.push<Call>(owner_of(*strand.instance)).owner;
                    if (lender) lender->note(owner);
                });
                inner();
                builder.then([](Strand& strand) { strand.unwind<Call>(); });
            });
    }

    // While a queue in hardware has overflowed, each dequeue from it moves a call in from memory.
    void charge_queue_operations(Time cost) {
        const Cause cause = simulation_.measures.cause("queue_lock", "Queue lock",
                                                       "Waiting for a run queue's lock, and holding it.");
        Tally& in_memory = simulation_.make<Tally>(
            simulation_,
            Description{"scheduler.memory_dequeues", "Dequeues from memory", "",
                        "Starts and resumptions that came from a queue in memory.", Better::kLower});
        const auto dequeue = [=, this, &in_memory](Strand& strand) {
            if (background_[strand.instance->service]) return;
            const Owner& owner = owner_of(*strand.instance);
            if (owner.entries > 0 && owner.calls <= owner.entries) return;
            in_memory.add(strand);
            if (cost > 0) strand.core->stall(cause, cost);
        };
        simulation_.programs.add_stage("dispatch", Layer::kAdmission,
                                       [dequeue](auto&, Builder& builder, auto& inner) {
                                           builder.then(dequeue);
                                           inner();
                                       });
    }

    void ready_in_background(Strand& strand) {
        Node& node = nodes_[strand.instance->node];
        Core* core = !node.unowned.empty() ? &node.unowned.take_most_recent()
                     : lender              ? lender->borrow(strand.instance->node)
                                           : nullptr;
        if (core) return machine_.dispatch(*core, strand);
        node.borrowers.park_with_claim(strand, machine_.core_queue);
    }

    // A core that has just come free looks at the queue before it sleeps.
    Time seen_at(const Owner& owner) const {
        const Time now = simulation_.now();
        return poll_ == 0 || owner.freed_at == now ? now : (now + poll_ - 1) / poll_ * poll_;
    }

    void look_by(Owner& owner, Time when) {
        if (!owner.armed() || when < owner.look_at)
            simulation_.kernel.timers.arm(owner, owner.look_at = when);
    }

    // A review that was due anyway is no poll.
    void look(Owner& owner) {
        if (const Time seen = seen_at(owner); !owner.waiting.empty() && seen > simulation_.now())
            return look_by(owner, seen);
        while (!owner.waiting.empty() && !owner.idle.empty())
            give_idle_core(owner, owner.waiting.take_first());
        if (lender) lender->review(owner);
    }

    void give_idle_core(Owner& owner, Strand& strand) {
        Core& core = *owner.idle.back();
        owner.idle.pop_back();
        ++owner.running;
        machine_.dispatch(core, strand);
    }

    void tell_of_less_work(Owner& owner) {
        if (!lender) return;
        lender->note(owner);
        review_soon(owner);
    }

    Simulation& simulation_;
    Machine& machine_;
    Services& services_;
    std::vector<char> background_;  // by service
    Time poll_;
    Cause polling_{};
    std::deque<Owner> owners_;
    std::deque<Node> nodes_;
    ByInstance<Owner*> by_instance_;
};

const Registration kScheduler("owned_cores", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<Scheduler, OwnedScheduler>(simulation, parameters);
});

const Registration kManager("core_manager", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<CoreManager>(simulation.get<Machine>().nanoseconds(parameters["reassign"]));
});

const Registration kQueues("sandbox_queues", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<QueueChunks>(parameters["chunks"].integer(), parameters["chunk_entries"].integer());
});

}  // namespace
}  // namespace tailrace
