#include "platform/checkpoints.hpp"

#include <algorithm>

namespace tailrace {

namespace {

struct CheckpointTransfer final : Frame {
    explicit CheckpointTransfer(std::int64_t pages) : left(pages) {}
    void unwind(Strand& strand) override { std::exchange(run, {}).end(strand.now()); }
    BackingStore::Run run;
    std::int64_t left;
    std::int32_t chunk = 0;
    bool measured = false;  // the chunk began in the window, so that all of its time lies there
};

bool holds_commit_step(const Value& steps) {
    return std::ranges::any_of(steps.list(), [](const Value& step) {
        return step["kind"].text() == "commit" ||
               (step.has("bodies") && std::ranges::any_of(step["bodies"].list(), holds_commit_step));
    });
}

// Other mechanisms would charge what a step says of itself, such as its `touches`, once for each piece.
bool may_be_cut_for_commits(const Step& step) {
    return !step.source || std::ranges::all_of(std::get<Value::Map>(step.source->content()), [](auto& entry) {
        return entry.first == "kind" || entry.first == "time" || entry.first == "page_writes" ||
               entry.first == "write_pattern";
    });
}

}  // namespace

struct Checkpoints::OpenCall final : Frame {
    OpenCall(Checkpoints& of, Strand& strand)
        : owner(of), outer(std::exchange(strand[of.version_], of.versions_.issue({}))) {}
    void unwind(Strand& strand) override {
        owner.stored_.add(-owner.version(strand)->pages, strand.now());
        owner.versions_.withdraw(std::exchange(strand[owner.version_], outer));
    }
    Checkpoints& owner;
    std::int64_t outer;
};

struct Checkpoints::OpenProcess final : Frame {
    OpenProcess(Checkpoints& of, Strand& strand)
        : owner(of),
          outer(std::exchange(strand[of.process_],
                              of.processes_.issue({&strand, {strand.key}, strand.now()}))) {}
    void close(Strand& strand) { owner.processes_.withdraw(std::exchange(strand[owner.process_], outer)); }
    void unwind(Strand& strand) override {
        if (strand.counted()) owner.lost_ += double(strand.now() - owner.process(strand)->safe_at);
        close(strand);
    }
    Checkpoints& owner;
    std::int64_t outer;
};

// The copies of a commit that has not taken effect.
struct Checkpoints::Shadow final : Frame {
    Shadow(Meter& of, std::int64_t count, Time now) : stored(of), pages(count) { stored.add(pages, now); }
    void unwind(Strand& strand) override { stored.add(-pages, strand.now()); }
    Meter& stored;
    std::int64_t pages;
};

Checkpoints::Checkpoints(Simulation& simulation, const Value& parameters)
    : page_bytes(parameters["page"].integer()),
      on_node(parameters["on_node"].flag()),
      simulation_(simulation),
      every_(parameters["every"].integer()),
      fixed_(parameters["fixed_time"].integer()),
      page_time_(parameters["page_time"].number()),
      wire_(double(page_bytes) * kSecond / parameters["bandwidth"].number()),
      has_commit_steps_(simulation.get<Services>().column(
          [](const Value& group) { return group.has("steps") && holds_commit_step(group["steps"]); })),
      version_(simulation.kernel.local()),
      process_(simulation.kernel.local()),
      commit_cause_(simulation.measures.cause("checkpoint", "Checkpoint", "Saving a call's state.")),
      queue_cause_(simulation.measures.cause("checkpoint_queue", "Checkpoint queue",
                                             "Waiting behind other pages, to save a state or to fetch it.")),
      stored_(simulation.window.meter()) {
    for (const Service& service : simulation.get<Services>()) pages.push_back(pages_in(service.memory));
    connect_store(parameters);
    add_call_stages();
    simulation.programs.add_stage("advance", Layer::kAction, [](auto&, auto&, auto&) {});
    simulation.programs.add_stage("compute", Layer::kAttempt,
                                  [this](const Step& step, Builder& builder, auto& inner) {
                                      step.via == "fallback" ? inner() : emit_compute(step, builder, inner);
                                  });
    simulation.programs.add_stage(
        "commit", Layer::kRuntime, [this](const Step& step, Builder& builder, auto&) {
            if (step.via == "timer") return emit_commit(builder);
            builder.only_if(
                [this, always = (*step.source)["commit"].text() == "always"](Strand& strand) {
                    if (!process(strand)) return false;
                    const bool resumes = process(strand)->skipping;
                    return !passes_over(strand, nullptr) && !resumes &&
                           (always || due(strand, *process(strand)));
                },
                [this](Builder& body) { emit_commit(body); });
        });
    declare_metrics();
}

void Checkpoints::connect_store(const Value& parameters) {
    if (parameters["nodes_per_link"].is_null()) {
        simulation_.when_installed([this] { store_ = &simulation_.get<BackingStore>(); });
        return;
    }
    store_ = &simulation_.make<BackingStore>(simulation_, 0, wire_,
                                             NodeId(parameters["nodes_per_link"].integer()));
    const double capacity = BackingStore::kBusyLink * double(store_->links());
    if (on_node) {
        // A disk has one direction's time, which reads and writes share.
        simulation_.measures.utilization("checkpoint_disk", "Checkpoint disk utilization",
                                         "The share of the nodes' disks that is busy.", store_->busy(),
                                         capacity / 2);
    } else {
        simulation_.measures.utilization("memory_link", "Memory link utilization",
                                         "The share of the blades' links that is busy, over both directions.",
                                         store_->busy(), capacity);
    }
}

void Checkpoints::add_call_stages() {
    simulation_.programs.add_stage(
        "invoke", Layer::kMeasurement, [this](auto&, Builder& builder, auto& inner) {
            builder.then([this](Strand& strand) { strand.push<OpenCall>(*this, strand); });
            inner();
            builder.then([](Strand& strand) { strand.unwind<OpenCall>(); });
        });
    simulation_.programs.add_stage(
        "function", Layer::kProtocol, [this](auto&, Builder& builder, auto& inner) {
            builder.then([this](Strand& strand) { strand.push<OpenProcess>(*this, strand); });
            inner();
            builder.then([](Strand& strand) {
                strand.top<OpenProcess>().close(strand);
                strand.pop();
            });
        });
}

Checkpoints::Process* Checkpoints::on_timer(const Strand& strand) {
    Process* own = process(strand);
    return own && own->strand == &strand && !has_commit_steps_[strand.service] ? own : nullptr;
}

// Counts a compute or commit step. Gives whether it lies wholly before the point of recovery.
bool Checkpoints::passes_over(Strand& strand, Time* into_step) {
    Process* own = process(strand);
    if (!own) return false;
    if (own->strand != &strand) return own->skipping;
    ++own->position.step;
    own->position.into_step = 0;
    if (!own->skipping || own->position.step < own->resumed.step) return own->skipping;
    own->skipping = false;
    own->position = own->resumed;
    if (into_step) *into_step = own->resumed.into_step;
    return false;
}

void Checkpoints::emit_compute(const Step& step, Builder& builder, const std::function<void()>& inner) {
    const auto begins = [this](Strand& strand) {
        Time done = 0;
        if (passes_over(strand, &done)) return false;
        strand.push<Stretch>(strand).done = std::min(done, strand.amount);
        return true;
    };
    builder.only_if(begins, [&](Builder&) {
        const Op& again = builder.then([](Strand&) {});
        builder.only_if(
            [this](Strand& strand) {
                const Process* own = on_timer(strand);
                return own && due(strand, *own);
            },
            [](Builder& body) { body.expand({"commit", nullptr, "timer"}); });
        builder.then([this, cuts = may_be_cut_for_commits(step)](Strand& strand) {
            Stretch& stretch = strand.top<Stretch>();
            stretch.piece = stretch.whole - stretch.done;
            if (const Process* own = on_timer(strand); own && cuts)
                stretch.piece = std::min(stretch.piece, every_ - own->uncommitted);
            strand.step_key = stretch.done ? stretch.key.with(std::uint64_t(stretch.done)) : stretch.key;
        });
        builder.expand({"advance", step.source});
        builder.then([](Strand& strand) { strand.amount = strand.top<Stretch>().piece; });
        inner();
        builder.then([this, &again](Strand& strand, const Op* next) {
            Stretch& stretch = strand.top<Stretch>();
            stretch.done += stretch.piece;
            if (Process* own = process(strand)) {
                own->uncommitted = std::min(own->uncommitted + stretch.piece, kEndOfTime - 1);
                own->position.computed = std::min(own->position.computed + stretch.piece, kEndOfTime);
                if (own->strand == &strand) own->position.into_step = stretch.done;
            }
            if (stretch.done < stretch.whole) return &again;
            strand.pop();
            return next;
        });
    });
}

void Checkpoints::emit_commit(Builder& builder) {
    builder.then([this](Strand& strand) {
        strand.amount = tracks_writes ? std::exchange(process(strand)->dirty, 0) : pages[strand.service];
        strand.push<Shadow>(stored_, strand.amount, strand.now());
    });
    emit_transfer(builder, true, page_time_, commit_cause_);
    builder.then([this](Strand& strand, const Op*) { return strand.sleep(fixed_, commit_cause_); });
    builder.then([this](Strand& strand) { publish(strand); });
}

// The one instant at which a commit takes effect.
void Checkpoints::publish(Strand& strand) {
    if (strand.counted()) {
        ++commits_;
        pages_sent_ += double(strand.top<Shadow>().pages);
    }
    strand.unwind<Shadow>();
    Process& own = *process(strand);
    own.uncommitted = 0;
    own.safe_at = strand.now();
    if (Version* last = version(strand)) {
        stored_.add(pages[strand.service] - last->pages, strand.now());
        *last = {own.position, strand.instance->node, pages[strand.service]};
    }
}

void Checkpoints::emit_transfer(Builder& builder, bool to_store, double page_time, Cause cause) {
    static constexpr std::int64_t kPagesInTurn = 64, kPagesInStream = 1024;
    const double each = std::max(page_time, wire_);
    const auto any_left = [](Strand& strand) { return strand.top<CheckpointTransfer>().left > 0; };
    builder.then([](Strand& strand) { strand.push<CheckpointTransfer>(strand.amount); });
    const Op& again = builder.then([](Strand&) {});
    builder.only_if(any_left, [&](Builder&) {
        builder.then([this, each, writes = to_store || on_node](Strand& strand, const Op* next) {
            CheckpointTransfer& transfer = strand.top<CheckpointTransfer>();
            const NodeId node = strand.instance->node;
            const bool quiet = store_->quiet(node, each - store_->page_time);
            const std::int64_t chunk = std::min(transfer.left, quiet ? kPagesInStream : kPagesInTurn);
            transfer.left -= transfer.chunk = std::int32_t(chunk);
            transfer.run =
                store_->begin(node, writes ? 0 : chunk, writes ? chunk : 0, double(chunk) * each, quiet);
            const Time wait = to_time(transfer.run.wait);
            return wait ? strand.sleep(wait, queue_cause_) : next;
        });
        builder.then([this, each, cause](Strand& strand, const Op*) {
            CheckpointTransfer& transfer = strand.top<CheckpointTransfer>();
            transfer.measured = simulation_.window.is_open();
            return strand.sleep(to_time(transfer.chunk * each), cause);
        });
        builder.then([this](Strand& strand) {
            CheckpointTransfer& transfer = strand.top<CheckpointTransfer>();
            if (transfer.measured) store_->count_moved(transfer.chunk);
            transfer.unwind(strand);
        });
        builder.jump(again);
    });
    builder.then([](Strand& strand) { strand.pop(); });
}

void Checkpoints::declare_metrics() {
    Measures& measures = simulation_.measures;
    const double page_mb = double(page_bytes) / 1e6;
    measures.metric({"checkpoints.commits", "Checkpoints", "", "The requests' commits that take effect."},
                    [this] { return commits_; });
    measures.metric({"checkpoints.pages", "Pages saved", "", "The pages that those send.", Better::kLower},
                    [this] { return pages_sent_; });
    measures.metric({"checkpoints.unsaved_s", "Time past the last commit", "s",
                     "How long the tries that were cut short had run since they last began, resumed or "
                     "committed, in all.",
                     Better::kLower},
                    [this] { return lost_ / kSecond; });
    const Description stored{"checkpoints.stored_mb", "Checkpoint storage", "MB",
                             "What the states of the calls in hand take, with the commits under way.",
                             Better::kLower};
    measures.metric(stored, [this, page_mb] {
        return Amount(stored_.seconds() * page_mb, simulation_.window.seconds());
    });
    measures.series(stored, stored_, page_mb);
}

}  // namespace tailrace
