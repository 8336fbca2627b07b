#pragma once

#include "hardware/core.hpp"
#include "hardware/domains.hpp"

namespace tailrace {

// The seam that keeps work near its data. A mechanism that provides it needs "run queues".
class Confinement {
public:
    virtual ~Confinement() = default;
    // The cores in whose queues the strand may wait.
    virtual CoreRange cores_for(const Strand& strand) = 0;
    // Whether an idle core may take a strand that is `queued`, or would be, at a core of another last-level
    // cache.
    virtual bool may_cross(const Strand& strand, const Core& idle, bool queued) = 0;
    // It does, and is dispatched next.
    virtual void crossed(Strand& strand, Core& idle) = 0;
};

// The seam that says which work may cross, for a scheduler that does not know where its data lies.
class Balancer {
public:
    virtual ~Balancer() = default;
    virtual bool may_take(const Strand& strand) = 0;
};

}  // namespace tailrace
