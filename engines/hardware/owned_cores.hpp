// Cores that sandboxes own, and the seams of lending them. A mechanism that uses these needs "owned cores".
#pragma once

#include <cstdint>
#include <vector>

#include "hardware/idle_cores.hpp"

namespace tailrace {

// One replica of a service. The cores stay its own while its sandbox is down.
struct CoreOwner {
    explicit CoreOwner(Backlog& backlog) : waiting(&backlog) {}

    std::uint32_t number = 0;  // over all nodes
    NodeId node = 0;
    std::int64_t cores = 0;
    std::int64_t calls = 0;    // in hand, blocked ones included
    std::int64_t running = 0;  // cores that its strands have
    std::vector<Core*> idle;   // the one that worked last is at the back
    WaitList waiting;
};

// The seam that takes idle cores from their owners, and gives them to background work.
class Lender {
public:
    virtual ~Lender() = default;
    // The owner's calls or strands have changed. The scheduler is at work.
    virtual void note(CoreOwner& owner) = 0;
    // The scheduler has done what it can with the owner's idle cores: the time to lend and to reclaim.
    virtual void review(CoreOwner& owner) = 0;
    // Background work is ready, and no unowned core is idle. Gives an idle lent one, if there is any.
    virtual Core* borrow(NodeId node) = 0;
    // A core that is away from its owner has lost its holder.
    virtual void freed(Core& core) = 0;
};

class OwnedCores : public Scheduler {
public:
    static OwnedCores& of(Simulation& simulation) {
        return static_cast<OwnedCores&>(simulation.get<Scheduler>());
    }

    // Once mechanisms are installed.
    virtual const std::vector<CoreOwner*>& owners(NodeId node) const = 0;
    // Background work that has no core.
    virtual WaitList& borrowers(NodeId node) = 0;
    // Has the lender `review` the owner, once all else at this instant has happened.
    virtual void review_soon(CoreOwner& owner) = 0;
    // Takes the core that has been idle longest. It is away until it is given back, to any owner of its node.
    virtual Core& take(CoreOwner& owner) = 0;
    virtual void give_back(Core& core, CoreOwner& owner) = 0;

    // While mechanisms are installed. `reclaiming` is the cause of waiting for a core that is away.
    Lender* lender = nullptr;
    Cause reclaiming{};
};

// Present where hardware schedules the owned cores: nothing polls, and a core moves with no lock or agent.
struct CoreManager {
    double reassign;  // nanoseconds
};

// The seam of hardware that keeps a borrower to a part of a core's caches, TLB and predictors.
class BorrowedWays {
public:
    virtual ~BorrowedWays() = default;
    virtual double share() const = 0;
    // Empties that part of the core, which is the borrower's until `end_loan`.
    virtual void begin_loan(const Core& core) = 0;
    virtual void end_loan(const Core& core) = 0;
};

}  // namespace tailrace
