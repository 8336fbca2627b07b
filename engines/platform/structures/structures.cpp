// The `structure` step: one operation on the structure in the sandbox's memory, under one of three designs.
#include <algorithm>

#include "hardware/machine.hpp"
#include "platform/replica_set.hpp"

namespace tailrace {
namespace {

// What the designs share: the step, its stand-in, and the end of a sandbox.
class Design {
public:
    Design(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          topology_(simulation.get<Topology>()),
          numa_(simulation.get<Numa>()),
          cpu_(std::max(parameters["cpu"].number() / simulation.get<Machine>().speed, 1.0)),
          misses_(parameters["misses"].number()),
          sizes_(simulation.get<Services>().column(
              [](const Value& group) { return group["structure_size"].integer(); })),
          operating_(simulation.measures.cause(
              "structure", "Structure", "An operation on a shared structure, or the round that carries it.")),
          waiting_(simulation.measures.cause("structure_wait", "Structure wait",
                                             "On a core, behind others' operations on a shared structure.")) {
        simulation.programs.add_stage("structure", Layer::kAction,
                                      [this](const Step& step, Builder& builder, auto&) {
                                          emit_step(builder, step.given("structure")->text() == "write");
                                      });
        if (const Value& given = parameters["stand_in"]; !given.is_null())
            stand_in(given["reads"].integer(), given["writes"].integer());
        simulation.get<Instances>().on_stop([this](const Instance& instance) { forget(instance); });
        simulation.measures.metric({"structures.operations_per_s", "Structure operations", "1/s",
                                    "Those that end, over the measured window.", Better::kHigher},
                                   [this] { return Amount(ended_.total(), simulation_.window.seconds()); });
    }
    virtual ~Design() = default;

protected:
    virtual void emit(Builder& builder, bool write) = 0;
    virtual void forget(const Instance& instance) = 0;

    Simulation& simulation_;
    const Topology& topology_;
    const Numa& numa_;
    const double cpu_, misses_;
    const std::vector<std::int64_t> sizes_;  // by service
    const Cause operating_, waiting_;

private:
    void emit_step(Builder& builder, bool write) {
        emit_taking_core(builder, operating_);
        emit(builder, write);
        builder.then([this](Strand&) { ended_.add(simulation_.window); });
    }

    void stand_in(std::int64_t reads, std::int64_t writes) {
        simulation_.programs.add_stage("function", Layer::kHardware,
                                       [=, this](const Step& step, Builder& builder, auto& inner) {
                                           if (step.via == "background") return inner();
                                           for (std::int64_t read = 0; read < reads; ++read)
                                               emit_step(builder, false);
                                           inner();
                                           for (std::int64_t write = 0; write < writes; ++write)
                                               emit_step(builder, true);
                                       });
    }

    Tally ended_;
};

struct Copy {
    std::int64_t bytes = 0;
    Time word_free_at = 0, readers_until = 0, writers_until = 0;
    std::uint32_t word_in = 0;  // the socket that last touched the lock
};

// Operations are served in order of coming and their lengths are known, so each books its turn as it comes.
class OneCopy : public Design {
public:
    OneCopy(Simulation& simulation, const Value& parameters)
        : Design(simulation, parameters), bytes_(simulation.window.meter()) {
        report_copies(simulation, "structures", "structures", bytes_);
    }

protected:
    struct Turn {
        Time own, end;  // the part that is no waiting, and when all is over
    };

    virtual Turn book(Copy& copy, std::uint32_t socket, bool write) = 0;
    static Time after(Time start, Time length) { return std::min(start + length, kEndOfTime); }

private:
    void emit(Builder& builder, bool write) override {
        builder.then([this, write](Strand& strand, const Op* next) {
            Copy& copy = copies_[*strand.instance];
            if (copy.bytes == 0) bytes_.add(copy.bytes = sizes_[strand.instance->service], strand.now());
            const Turn turn = book(copy, topology_.socket_of(strand.site), write);
            strand.amount = turn.own;
            const Time wait = turn.end - turn.own - strand.now();
            return wait > 0 ? strand.stall(wait, waiting_) : next;
        });
        builder.then([this](Strand& strand, const Op*) {
            return strand.stall(std::exchange(strand.amount, 0), operating_);
        });
    }
    void forget(const Instance& instance) override {
        bytes_.add(-copies_[instance].bytes, simulation_.now());
    }

    ByInstance<Copy> copies_;
    Meter& bytes_;
};

// The copy lies in the first socket. Readers too must take the lock's line, one after another.
class Locked final : public OneCopy {
public:
    using OneCopy::OneCopy;

private:
    Turn book(Copy& copy, std::uint32_t socket, bool write) override {
        const Time line = to_time(numa_.line(std::exchange(copy.word_in, socket) != socket));
        const Time apply = to_time(cpu_ + misses_ * numa_.miss(socket != 0));
        copy.word_free_at = after(std::max(copy.word_free_at, simulation_.now()), line);
        const Time end =
            after(std::max({copy.word_free_at, copy.writers_until, write ? copy.readers_until : 0}), apply);
        Time& until = write ? copy.writers_until : copy.readers_until;
        until = std::max(until, end);
        return {after(line, apply), end};
    }
};

// The copy is spread evenly over the sockets.
class LockFree final : public OneCopy {
public:
    LockFree(Simulation& simulation, const Value& parameters)
        : OneCopy(simulation, parameters),
          apply_(to_time(cpu_ + misses_ * numa_.miss(1 - 1.0 / topology_.sockets))),
          shared_write_(parameters["shared_write"].integer()) {}

private:
    Turn book(Copy& copy, std::uint32_t, bool write) override {
        const Time found = after(simulation_.now(), apply_);
        if (!write) return {apply_, found};
        copy.writers_until = after(std::max(copy.writers_until, found), shared_write_);
        return {after(apply_, shared_write_), copy.writers_until};
    }

    Time apply_, shared_write_;
};

class Replicated final : public Design, public ReplicatedStructures {
public:
    Replicated(Simulation& simulation, const Value& parameters)
        : Design(simulation, parameters), rules_(simulation, parameters, "structures", "structures") {
        rules_.cpu = cpu_;
        rules_.misses = misses_;
        rules_.operating = operating_;
        rules_.waiting = waiting_;
        if (const Value& period = parameters["catch_up_every"]; !period.is_null())
            rules_.catch_up_every = period.integer();
        set_replicas(std::uint32_t(parameters["replicas"].integer_or(topology_.sockets)));
        report_copies(simulation, "structures", "structures", rules_.bytes);
    }

    Replication& rules() override { return rules_; }
    void set_replicas(std::uint32_t count) override {
        sockets_.assign(count, true);
        sockets_.resize(topology_.sockets);
        for (const auto& set : sets_) {
            if (set) set->want(sockets_);
        }
    }

private:
    void emit(Builder& builder, bool write) override {
        if (dispatch > 0)
            builder.then([this](Strand& strand, const Op*) { return strand.stall(dispatch, operating_); });
        ReplicaSet::emit(builder, rules_, write, [this](const Strand& strand) -> ReplicaSet& {
            Sandbox& sandbox = Sandbox::of(strand);
            if (sandbox.slot >= sets_.size()) sets_.resize(sandbox.slot + 1);
            std::unique_ptr<ReplicaSet>& set = sets_[sandbox.slot];
            if (!set) set = std::make_unique<ReplicaSet>(rules_, sandbox, sizes_[sandbox.service], sockets_);
            return *set;
        });
    }
    void forget(const Instance& instance) override {
        if (instance.slot < sets_.size() && sets_[instance.slot])
            std::exchange(sets_[instance.slot], {})->stop();
    }

    Replication rules_;
    std::vector<bool> sockets_;
    std::vector<std::unique_ptr<ReplicaSet>> sets_;  // by slot, from the sandbox's first operation
};

const Registration kLocked("locked_structures", [](Simulation& simulation, const Value& parameters) {
    simulation.make<Locked>(simulation, parameters);
});

const Registration kLockFree("lock_free_structures", [](Simulation& simulation, const Value& parameters) {
    simulation.make<LockFree>(simulation, parameters);
});

const Registration kReplicated("replicated_structures", [](Simulation& simulation, const Value& parameters) {
    simulation.provide<ReplicatedStructures, Replicated>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
