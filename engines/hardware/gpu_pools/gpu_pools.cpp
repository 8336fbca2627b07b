#include <algorithm>

#include "hardware/gpus.hpp"

namespace tailrace {
namespace {

// A tenant's pool is the GPUs that have its workers. A busy GPU that is promised to an heir counts as the
// heir's.
class ExclusivePools final : public GpuRouter {
public:
    ExclusivePools(Gpus& gpus, GpuNode& node, std::int64_t margin)
        : node_(node),
          margin_(margin),
          queueing_(gpus.queueing),
          backlog_(gpus.simulation.window.backlog()),
          heirs_(node.gpus.size()) {}

    void ask(Strand& strand) override {
        Pool& pool = pool_of(GpuJob::of(strand).tenant);
        Gpu* gpu = node_.best_idle([&](const Gpu& each) { return each.holder() == pool.tenant; });
        if (gpu && gpu->holder() == pool.tenant) return gpu->run(strand);
        pool.queue.park(strand, queueing_);
        if (!grow(pool)) note_if_starving(pool);
        feed_starving();
    }

    void freed(Gpu& gpu) override {
        Pool* next = std::exchange(heirs_[gpu.index], nullptr);
        if ((!next || next->queue.empty()) && gpu.holder() != kNowhere) next = &pool_of(gpu.holder());
        if (next && !next->queue.empty()) gpu.run(next->queue.take_first());
        feed_starving();
    }

private:
    struct Pool : Link<> {
        Pool(ServiceId of_tenant, Backlog& backlog) : tenant(of_tenant), queue(&backlog) {}
        ServiceId tenant;
        WaitList queue;
        std::uint64_t last_eviction = 0;
        bool starving = false;
    };

    Pool& pool_of(ServiceId tenant) { return pools_.try_emplace(tenant, tenant, backlog_).first->second; }

    std::int64_t size(ServiceId tenant) const {
        return std::ranges::count_if(node_.gpus, [&](const Gpu& gpu) {
            return (heirs_[gpu.index] ? heirs_[gpu.index]->tenant : gpu.holder()) == tenant;
        });
    }

    // Whether the pool has got, or been promised, one more GPU.
    bool grow(Pool& pool) {
        if (pool.queue.size() <= std::ranges::count(heirs_, &pool)) return false;
        Gpu* gpu = node_.best_idle([](const Gpu& each) { return each.holder() == kNowhere; });
        if (gpu && gpu->holder() == kNowhere) {
            gpu->run(pool.queue.take_first());
            return true;
        }
        gpu = victim();
        const std::int64_t own = size(pool.tenant);
        if (!gpu || (own > 0 && own + margin_ > size(gpu->holder()))) return false;
        Pool& loser = pool_of(gpu->holder());
        loser.last_eviction = ++evictions_;
        if (gpu->idle()) {
            gpu->run(pool.queue.take_first());
        } else {
            heirs_[gpu->index] = &pool;
        }
        note_if_starving(loser);
        return true;
    }

    // Of the largest pool and, of equals, that which lost a GPU longest ago: an idle GPU, or else that which
    // has been busy longest.
    Gpu* victim() {
        Gpu* best = nullptr;
        std::tuple<std::int64_t, std::uint64_t, bool, std::uint64_t> least;
        for (Gpu& gpu : node_.gpus) {
            if (heirs_[gpu.index]) continue;
            const std::tuple rank(-size(gpu.holder()), pool_of(gpu.holder()).last_eviction, !gpu.idle(),
                                  gpu.changed());
            if (best && rank >= least) continue;
            best = &gpu;
            least = rank;
        }
        return best;
    }

    // Offloads of a pool with no GPU would wait for ever, so it asks again, in turn with others like it.
    void note_if_starving(Pool& pool) {
        if (pool.starving || pool.queue.empty() || size(pool.tenant) > 0) return;
        pool.starving = true;
        starving_.push_back(pool);
    }

    void feed_starving() {
        while (!starving_.empty()) {
            Pool& pool = starving_.front();
            if (!pool.queue.empty() && size(pool.tenant) == 0 && !grow(pool)) return;
            starving_.pop_front().starving = false;
        }
    }

    GpuNode& node_;
    const std::int64_t margin_;
    const Cause queueing_;
    Backlog& backlog_;
    std::map<ServiceId, Pool> pools_;
    std::vector<Pool*> heirs_;  // by GPU
    List<Pool> starving_;
    std::uint64_t evictions_ = 0;
};

const Registration kRegistration("gpu_pools", [](Simulation& simulation, const Value& parameters) {
    Gpus& gpus = simulation.get<Gpus>();
    gpus.make_router = [&gpus, margin = parameters["margin"].integer()](GpuNode& node) {
        return std::make_unique<ExclusivePools>(gpus, node, margin);
    };
});

}  // namespace
}  // namespace tailrace
