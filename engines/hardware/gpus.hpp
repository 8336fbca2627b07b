// GPUs, each of which runs one offload at a time. Unless an executor serves all, a GPU has a private worker
// for one tenant, which another tenant must replace. A mechanism that takes part `needs` GPUS of `gpus.py`.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "core/distribution.hpp"
#include "core/instances.hpp"
#include "core/tally.hpp"
#include "hardware/object_cache.hpp"

namespace tailrace {

class Gpus;
struct GpuNode;

struct GpuKernel {
    std::uint32_t number;
    std::int64_t constants = 0, inputs = 0, temporaries = 0, recycled_temporaries = 0, outputs = 0;
    std::int64_t launches = 1;
    Time worker_start;
    double speedup;
    std::optional<Distribution> time = {};
};

// What is known of an offload before it runs.
struct GpuJob {
    const GpuKernel* kernel = nullptr;
    ServiceId service = kNowhere;
    ServiceId tenant = kNowhere;  // the service of its sandbox

    // Of a strand that has asked for a GPU.
    static const GpuJob& of(const Strand& strand);
    // Names its code and its constants, which are each copy's own.
    std::uint64_t key() const { return std::uint64_t{service} << 32 | kernel->number; }
    // Its working memory, which serves any job that needs as much.
    static ObjectCache::Use scratch(std::int64_t bytes) {
        return {std::uint64_t{1} << 63 | std::uint64_t(bytes), bytes};
    }
};

class Gpu final : public Link<>, private Timer, private Blocker {
public:
    Gpu(Gpus& gpus, GpuNode& of_node, std::uint32_t its_index);

    bool idle() const { return phase_ == kIdle; }
    // The tenant whose worker or offload has it, or kNowhere.
    ServiceId holder() const { return holder_; }
    // The one in hand or, while it is idle, the last.
    const GpuJob& job() const { return job_; }
    // Orders the instants at which GPUs last became busy or idle.
    std::uint64_t changed() const { return changed_; }
    // Parks the strand until its offload is done. Once a worker has the offload, no cancel stops it.
    void run(Strand& strand);

    GpuNode& node;
    const std::uint32_t index;
    ObjectCache memory;

private:
    friend class Gpus;
    enum Phase {
        kInLine,  // for the node's limit on handovers
        kTeardown,
        kStart,
        kLink,
        kFetch,
        kAllocate,
        kCopy,
        kLaunch,
        kKernel,
        kWriteBack,
        kIdle
    };

    void fire() override;
    bool times_a_strand() const override { return strand_ && !strand_->endless(); }
    void abandon(Strand&) override { strand_ = nullptr; }
    void enter(Phase phase);
    void count(int change);
    void plan();
    void end_handover();
    void finish();
    void hold_for(ServiceId tenant);
    void end_worker();

    Gpus& gpus_;
    Strand* strand_ = nullptr;
    GpuJob job_;
    ServiceId holder_ = kNowhere;
    Phase phase_ = kIdle;
    std::array<Time, kIdle> times_{};
    std::uint64_t changed_ = 0;
    bool handing_over_ = false;
};

// The seam that decides which of a node's GPUs runs which offload.
class GpuRouter {
public:
    virtual ~GpuRouter() = default;
    // `Gpu::run` the strand, or park it.
    virtual void ask(Strand& strand) = 0;
    // The GPU has become idle, or has lost its worker while it was.
    virtual void freed(Gpu& gpu) = 0;
};

struct GpuNode {
    // The idle one that `rank` puts highest and, of equals, that has been idle longest; none if all are busy.
    template <class Rank>
    Gpu* best_idle(Rank rank) {
        Gpu* best = nullptr;
        for (Gpu& gpu : gpus) {
            if (!gpu.idle()) continue;
            if (!best || std::pair(rank(gpu), best->changed()) > std::pair(rank(*best), gpu.changed()))
                best = &gpu;
        }
        return best;
    }

    NodeId id;
    std::deque<Gpu> gpus;
    std::unique_ptr<GpuRouter> router;
    std::map<ServiceId, std::int64_t> sandboxes;  // of each tenant: those that have offloaded and still run
    List<Gpu> awaiting_handover;
    std::int64_t handovers = 0;
};

// The seam of a permanent worker that serves every tenant.
class GpuExecutor {
public:
    virtual ~GpuExecutor() = default;
    // The time to make the code of the GPU's job ready.
    virtual Time link(const Gpu& gpu) = 0;

    Time launch;
    Cause linking;
};

// The seam that keeps an executor's buffers from one offload to the next.
class GpuCache {
public:
    struct Misses {
        std::int64_t copied, allocated;  // bytes of constants, and of working memory
        Time fetch;                      // until the host has all that must be copied
    };

    virtual ~GpuCache() = default;
    // Makes the buffers of the GPU's job resident.
    virtual Misses load(Gpu& gpu) = 0;

    ObjectCache::Policy policy;
};

class Gpus {
public:
    Gpus(Simulation& of_simulation, const Value& parameters);

    // For the mechanisms to set while they are installed.
    std::function<std::unique_ptr<GpuRouter>(GpuNode&)> make_router;
    GpuExecutor* executor = nullptr;
    GpuCache* cache = nullptr;
    std::vector<std::function<void(NodeId)>> on_failure;  // of a node, whose GPUs have lost everything

    // A router with one queue in order of arrival, whose `pick` chooses among idle GPUs.
    std::unique_ptr<GpuRouter> first_come_router(GpuNode& node, Gpu* (*pick)(GpuNode&, const GpuJob&));
    Time fetch_time(std::int64_t bytes) const { return to_time(double(bytes) / store_rate_); }

    // Pushes a frame, for the strand to pop once it is woken.
    const Op* offload(Strand& strand, const GpuKernel& kernel);

    Simulation& simulation;
    const Cause queueing;

private:
    friend class Gpu;

    GpuNode& node(NodeId id);
    void declare_measures(const Value& parameters);
    void declare_worker_measures();
    void sandbox_stopped(const Instance& sandbox);
    void node_failed(NodeId id);

    const std::int64_t count_, capacity_, reserved_, most_handovers_;
    const double link_rate_, store_rate_;  // bytes in a nanosecond
    const Time dispatch_, launch_, allocation_, teardown_;
    std::array<Cause, Gpu::kIdle> causes_{};
    std::vector<std::unique_ptr<GpuNode>> nodes_;  // each is made for its first offload
    ByInstance<bool> has_offloaded_;
    std::uint64_t changes_ = 0;
    Meter &busy_, &held_, &starting_, &resident_;
    std::span<Meter> busy_by_service_, held_by_service_;
    Tally starts_, handovers_, copied_bytes_;
    std::int64_t fullest_ = 0;
    std::vector<NodeId> failed_;
    CallbackTimer after_kills_{[this] {
        for (const NodeId id : std::exchange(failed_, {})) node_failed(id);
    }};
};

}  // namespace tailrace
