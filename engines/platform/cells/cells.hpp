// A cell is a sandbox with a core for each of its virtual CPUs, which no other cell may borrow. A node's
// cells lie in rows that take turns: the slices of gang scheduling. Batch scheduling has only one row.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/tally.hpp"
#include "hardware/machine.hpp"
#include "platform/sandboxes.hpp"

namespace tailrace {

class Cells final : public Scheduler {
public:
    struct Turns {
        Time slice = kEndOfTime;  // that is, one row
        bool skip_idle = false;
    };

    Cells(Simulation& simulation, std::int64_t virtual_cpus, Turns turns);

    void ready(Strand& strand) override;
    void freed(Core& core) override;

private:
    struct Cell;

    struct Row {
        std::vector<Cell*> owners;  // by core
        std::uint32_t room;
        std::int64_t waiting;
    };

    struct Node final : Timer {
        Node(Cells& cells, NodeId number) : all(cells), id(number) {}
        void fire() override { all.review_when_quiet(*this); }
        Row* running() const { return rows.empty() ? nullptr : rows[turn]; }

        Cells& all;
        NodeId id;
        std::vector<Row*> rows;
        std::size_t turn = 0;
        Time slice_end = 0, due = 0;
        std::vector<Time> given_at;  // by core; kFree while no strand has it
        std::int64_t given = 0, waiting = 0;
        List<Cell> unplaced;
        bool listed = false;  // in `to_review_`
    };

    struct Cell final : Link<>, Blocker {
        explicit Cell(Backlog& of_run) : backlog(of_run), starting(&of_run) {}
        void abandon(Strand& strand) override;
        void count_waiting(int change);

        Backlog& backlog;
        Sandbox* sandbox = nullptr;  // none until it asks for cores
        Node* node = nullptr;
        Row* row = nullptr;
        std::vector<std::uint32_t> cores;
        List<Strand> ready;
        std::int64_t waiting = 0;
        WaitList starting;
    };

    static constexpr Time kFree = -1;

    bool gang() const { return turns_.slice < kEndOfTime; }

    // In `placing.cpp`.
    void add_start_stage();
    Cell& cell_of(const Strand& strand);
    bool place(Cell& cell);
    void remove(const Instance& instance);
    void drop_row(Node& node, Row& row);
    void keep_waiting();

    // In `cells.cpp`.
    Core* idle_core(const Cell& cell, const Strand& strand);
    void give(Node& node, Core& core, Strand& strand);
    void wait(Cell& cell, Strand& strand);
    static Strand& take_first(Cell& cell);
    void catch_up(Node& node);
    bool wasting(const Node& node) const;
    void watch(Node& node);
    void review_by(Node& node, Time when);
    void review_when_quiet(Node& node);
    void review_all();
    void review(Node& node);
    void next_turn(Node& node);
    void clear_core(Node& node, Core& core);

    Simulation& simulation_;
    Machine& machine_;
    const Turns turns_;
    const Cause cause_;
    std::vector<std::uint32_t> sizes_;  // by service
    std::vector<std::unique_ptr<Node>> nodes_;
    std::deque<Cell> cells_;  // by the sandbox's slot
    Recycler<Row> rows_;
    std::vector<Node*> to_review_;
    int times_put_off_ = 0;
    CallbackTimer review_timer_{[this] { review_all(); }};
    std::int64_t unplaced_ = 0;
    CallbackTimer patience_{[this] { keep_waiting(); }};
    Meter& promised_;
    Tally preemptions_;
};

}  // namespace tailrace
