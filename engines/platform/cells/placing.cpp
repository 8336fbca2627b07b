// Which row a cell lies in, and on which cores.
#include <algorithm>

#include "platform/cells/cells.hpp"

namespace tailrace {

// With one row a cell needs its cores before it can load. With slices it loads during those of others.
void Cells::add_start_stage() {
    simulation_.programs.add_stage("start", Layer::kGate, [this](auto&, Builder& builder, auto& inner) {
        if (!gang()) {
            builder.then([this](Strand& strand, const Op* next) {
                Cell& cell = cell_of(strand);
                return cell.row ? next : cell.starting.park(strand, cause_);
            });
        }
        inner();
        builder.then([this](Strand& strand) { cell_of(strand); });
    });
}

// A new one asks for its cores.
Cells::Cell& Cells::cell_of(const Strand& strand) {
    Sandbox& sandbox = Sandbox::of(strand);
    while (sandbox.slot >= cells_.size()) cells_.emplace_back(simulation_.window.backlog());
    Cell& cell = cells_[sandbox.slot];
    if (cell.sandbox) return cell;
    std::unique_ptr<Node>& node = nodes_[sandbox.node];
    if (!node) {
        node = std::make_unique<Node>(*this, sandbox.node);
        node->given_at.assign(machine_.cores_per_node, kFree);
    }
    cell.sandbox = &sandbox;
    cell.node = node.get();
    if (node->unplaced.empty() && place(cell)) return cell;
    node->unplaced.push_back(cell);
    ++unplaced_;
    if (!patience_.armed()) simulation_.kernel.timers.arm(patience_, simulation_.now());
    return cell;
}

// In the first row that has room.
bool Cells::place(Cell& cell) {
    Node& node = *cell.node;
    const std::uint32_t size = sizes_[cell.sandbox->service];
    catch_up(node);
    auto found = std::ranges::find_if(node.rows, [size](const Row* row) { return row->room >= size; });
    if (found == node.rows.end()) {
        if (!gang() && !node.rows.empty()) return false;
        if (node.rows.empty()) node.slice_end = simulation_.now() + turns_.slice;
        Row& added = rows_.take();
        added.owners.assign(added.room = machine_.cores_per_node, nullptr);
        added.waiting = 0;
        found = node.rows.insert(found, &added);
    }
    Row& row = *(cell.row = *found);
    for (std::uint32_t core = 0; cell.cores.size() < size; ++core) {
        if (row.owners[core]) continue;
        row.owners[core] = &cell;
        cell.cores.push_back(core);
    }
    row.room -= size;
    row.waiting += cell.waiting;
    promised_.add(size, simulation_.now());
    watch(node);
    return true;
}

void Cells::remove(const Instance& instance) {
    if (instance.slot >= cells_.size() || !cells_[instance.slot].sandbox) return;
    Cell& cell = cells_[instance.slot];
    assert(cell.waiting == 0 && cell.starting.empty());
    Node& node = *cell.node;
    cell.sandbox = nullptr;
    if (Row* row = std::exchange(cell.row, nullptr)) {
        for (const std::uint32_t core : cell.cores) row->owners[core] = nullptr;
        row->room += std::uint32_t(cell.cores.size());
        promised_.add(-Wide(cell.cores.size()), simulation_.now());
        cell.cores.clear();
        if (row->room == machine_.cores_per_node) drop_row(node, *row);
    } else {
        cell.unlink();
        --unplaced_;
    }
    while (!node.unplaced.empty() && place(node.unplaced.front())) {
        Cell& next = node.unplaced.pop_front();
        --unplaced_;
        if (next.starting.empty()) continue;
        next.starting.wake_all();
        // The calls that wait for its start have so far waited for cores.
        next.sandbox->holds.for_each([this](Hold& hold) {
            hold.strand.charge(cause_, hold.strand.now() - hold.strand.blamed_since());
        });
    }
    if (node.waiting > 0) review_by(node, simulation_.now());
}

void Cells::drop_row(Node& node, Row& row) {
    catch_up(node);
    const auto found = std::ranges::find(node.rows, &row);
    const auto index = std::size_t(found - node.rows.begin());
    node.rows.erase(found);
    rows_.give_back(row);
    if (index == node.turn) node.slice_end = simulation_.now() + turns_.slice;
    if (index < node.turn) --node.turn;
    if (node.turn == node.rows.size()) node.turn = 0;
}

// The timer that ends an idle sandbox keeps no run alive, so this one does while cells wait for its cores.
void Cells::keep_waiting() {
    if (unplaced_ == 0) return;
    Timers& timers = simulation_.kernel.timers;
    const Time now = timers.now();
    Time expiry = kEndOfTime;
    for (const std::unique_ptr<Node>& node : nodes_) {
        if (!node || node->unplaced.empty()) continue;
        for (const Cell* cell : node->running()->owners) {
            if (cell && cell->sandbox->idle() && cell->sandbox->deadline >= now)
                expiry = std::min(expiry, cell->sandbox->deadline);
        }
    }
    if (expiry < kEndOfTime) return timers.arm(patience_, expiry + 1);
    if (!timers.only_daemons()) timers.arm(patience_, now + std::max<Time>(now / 16, 1'000'000));
}

}  // namespace tailrace
