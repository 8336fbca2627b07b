// What each call has committed, and the store that holds it. A call's state lasts until the call ends.
//
//   commit   saves the strand's call as it stands. It comes via `timer` if no step of the service asks for it
//   advance  comes before each piece of a compute step, which is the `Stretch` on top of the strand's frames
#pragma once

#include "hardware/backing_store.hpp"
#include "platform/tickets.hpp"
#include "workload/services.hpp"

namespace tailrace {

class Checkpoints {
public:
    // A point in a call. Its key decides every branch and time on the way there.
    struct Position {
        Key key;
        std::int64_t step = 0;  // counts the compute and commit steps of the call's own strand, from 1
        Time into_step = 0;
        Time computed = 0;  // since the call began
    };

    struct Version {
        Position position;
        NodeId node = kNowhere;  // where it was made; nowhere until the first commit
        std::int64_t pages = 0;
    };

    // One attempt's run through its function.
    struct Process {
        Strand* strand;
        Position position;
        Time safe_at;  // when it last had nothing to lose
        Time uncommitted = 0;
        std::int64_t dirty = 0;
        bool skipping = false;  // it takes no time and no action until it is at `resumed`
        Position resumed = {};
        Key attempt_key = {};  // if it has resumed
    };

    // A compute step that is under way.
    struct Stretch final : Frame {
        explicit Stretch(const Strand& strand) : key(strand.step_key), whole(strand.amount) {}
        Key key;
        Time whole, done = 0, piece = 0;
    };

    Checkpoints(Simulation& simulation, const Value& parameters);

    const std::int64_t page_bytes;
    const bool on_node;  // a version can be read only where it was made

    // While mechanisms are installed.
    std::vector<std::int64_t> pages;  // that a call of each service saves
    bool tracks_writes = false;       // so a commit sends only its process's `dirty` pages

    std::int64_t pages_in(std::int64_t bytes) const { return (bytes + page_bytes - 1) / page_bytes; }
    // None for work outside a function, or that has outlived it.
    Process* process(const Strand& strand) { return processes_.find(strand[process_]); }
    // None once the caller has stopped trying.
    Version* version(const Strand& strand) { return versions_.find(strand[version_]); }
    // Emits the moving of the strand's `amount` of pages, each of which takes `page_time` if unhindered.
    void emit_transfer(Builder& builder, bool to_store, double page_time, Cause cause);

private:
    struct OpenCall;
    struct OpenProcess;
    struct Shadow;

    void add_call_stages();
    void emit_compute(const Step& step, Builder& builder, const std::function<void()>& inner);
    void emit_commit(Builder& builder);
    bool due(const Strand& strand, const Process& process) const {
        return process.strand == &strand && process.uncommitted >= every_;
    }
    // The process, if the strand may stop for a commit wherever it likes.
    Process* on_timer(const Strand& strand);
    bool passes_over(Strand& strand, Time* into_step);
    void publish(Strand& strand);
    void connect_store(const Value& parameters);
    void declare_metrics();

    Simulation& simulation_;
    Time every_, fixed_;
    double page_time_, wire_;
    std::vector<bool> has_commit_steps_;  // by service
    BackingStore* store_ = nullptr;
    Local version_, process_;
    Tickets<Version> versions_;
    Tickets<Process> processes_;
    Cause commit_cause_, queue_cause_;
    Meter& stored_;
    double commits_ = 0, pages_sent_ = 0, lost_ = 0;
};

}  // namespace tailrace
