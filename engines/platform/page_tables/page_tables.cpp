// Each sandbox's page table is a `ReplicaSet` over the hosts. A change of its mappings is a write.
#include "platform/rack.hpp"
#include "platform/replica_set.hpp"

namespace tailrace {
namespace {

class ReplicatedTables final : public PageTables {
public:
    ReplicatedTables(Simulation& simulation, const Value& parameters)
        : rules_(simulation, parameters, "page_tables", "page tables"),
          everywhere_(parameters["replicas"].text() == "all"),
          most_(parameters["replicas"].text() == "one" ? 1 : rules_.topology.sockets),
          page_(parameters["page"].integer()) {
        rules_.operating = rules_.waiting =
            simulation.measures.cause("page_table_write", "Page-table write",
                                      "Passing a change of mappings through the page table's log.");
        rules_.allow_changes(parameters);
        rules_.allow_helping();
        report_copies(simulation, "page_tables", "page tables", rules_.bytes);
        simulation.programs.add_stage(
            "mapping_change", Layer::kHardware, [this](auto&, Builder& builder, auto&) {
                ReplicaSet::emit(builder, rules_, true, [this](const Strand& strand) -> ReplicaSet& {
                    return *tables_[strand.instance->slot].set;
                });
            });
        simulation.get<Instances>().on_stop([this](const Instance& instance) {
            if (instance.slot < tables_.size() && tables_[instance.slot].set)
                std::exchange(tables_[instance.slot].set, {})->stop();
        });
        schedule_replicas(simulation, parameters["schedule"], [this](std::uint32_t count) {
            most_ = count;
            for (const Table& table : tables_) {
                if (table.set) table.set->want(hosts_for(*table.tenant));
            }
        });
    }

    void placed(const Tenant& tenant) override {
        constexpr std::int64_t kEntryBytes = 8;
        Sandbox& sandbox = *tenant.sandbox;
        if (sandbox.slot >= tables_.size()) tables_.resize(sandbox.slot + 1);
        const std::int64_t size = (sandbox.memory() + page_ - 1) / page_ * kEntryBytes;
        tables_[sandbox.slot] = {&tenant,
                                 std::make_unique<ReplicaSet>(rules_, sandbox, size, hosts_for(tenant))};
    }

    bool has_copy(const Tenant& tenant, HostId host) const override {
        return tables_[tenant.sandbox->slot].set->has(host);
    }

private:
    struct Table {
        const Tenant* tenant = nullptr;
        std::unique_ptr<ReplicaSet> set;
    };

    std::vector<bool> hosts_for(const Tenant& tenant) const {
        std::vector<bool> hosts(tenant.held.size());
        for (std::uint32_t host = 0, count = 0; host < hosts.size() && count < most_; ++host)
            count += hosts[host] = everywhere_ || tenant.held[host][kRackCores] > 0;
        return hosts;
    }

    Replication rules_;
    const bool everywhere_;
    std::uint32_t most_;
    const std::int64_t page_;
    std::vector<Table> tables_;  // by slot
};

const Registration kRegistration("page_tables", [](Simulation& simulation, const Value& parameters) {
    Rack::of(simulation).tables = &simulation.make<ReplicatedTables>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
