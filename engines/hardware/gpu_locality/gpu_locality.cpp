#include "hardware/gpus.hpp"

namespace tailrace {
namespace {

// The share of the job's constants that the GPU has, and 1 more if it has the tenant's worker.
double warmth(const Gpu& gpu, const GpuJob& job) {
    const std::int64_t constants = job.kernel->constants;
    return (constants > 0 ? double(gpu.memory.bytes_of(job.key())) / double(constants) : 0) +
           (gpu.holder() == job.tenant);
}

class Locality final : public GpuRouter {
public:
    Locality(Gpus& gpus, GpuNode& node, std::int64_t lookahead, Tally& overtakes)
        : node_(node),
          queueing_(gpus.queueing),
          lookahead_(lookahead),
          overtakes_(overtakes),
          backlog_(gpus.simulation.window.backlog()),
          rest_(&backlog_) {}

    void ask(Strand& strand) override {
        const GpuJob& job = GpuJob::of(strand);
        Gpu* gpu = node_.best_idle(
            [&](const Gpu& each) { return std::pair(warmth(each, job), each.holder() == kNowhere); });
        if (gpu) return gpu->run(strand);
        rest_.park(strand, queueing_);
    }

    void freed(Gpu& gpu) override {
        refill();
        if (front_.empty()) return;
        std::size_t best = 0;
        double most = -1;
        for (std::size_t place = 0; place < front_.size() && front_[0]->passed < lookahead_; ++place) {
            const double its = warmth(gpu, GpuJob::of(front_[place]->waiter.first()));
            if (its <= most) continue;
            most = its;
            best = place;
        }
        for (std::size_t place = 0; place < best; ++place) ++front_[place]->passed;
        Strand& chosen = front_[best]->waiter.take_first();
        if (best > 0) overtakes_.add(chosen);
        gpu.run(chosen);
    }

private:
    // A place near the head of the queue. It is vacant once its strand runs, or is cancelled.
    struct Seat {
        explicit Seat(Backlog& backlog) : waiter(&backlog) {}
        WaitList waiter;
        std::int64_t passed = 0;
    };

    void refill() {
        std::erase_if(front_, [this](Seat* seat) {
            if (seat->waiter.empty()) vacant_.push_back(seat);
            return seat->waiter.empty();
        });
        while (!rest_.empty() && std::int64_t(front_.size()) < lookahead_) {
            if (vacant_.empty()) vacant_.push_back(&seats_.emplace_back(backlog_));
            Seat& seat = *front_.emplace_back(vacant_.back());
            vacant_.pop_back();
            seat.passed = 0;
            seat.waiter.park(rest_.take_first(), queueing_);
        }
    }

    GpuNode& node_;
    const Cause queueing_;
    const std::int64_t lookahead_;
    Tally& overtakes_;
    Backlog& backlog_;
    std::deque<Seat> seats_;
    std::vector<Seat*> front_, vacant_;
    WaitList rest_;
};

const Registration kRegistration("gpu_locality", [](Simulation& simulation, const Value& parameters) {
    Gpus& gpus = simulation.get<Gpus>();
    Tally& overtakes = simulation.make<Tally>(
        simulation, Description{"gpu_router.overtakes", "GPU overtakes", "",
                                "Offloads that passed an older one, as a GPU had their data."});
    gpus.make_router = [&gpus, &overtakes, lookahead = parameters["lookahead"].integer()](GpuNode& node) {
        return std::make_unique<Locality>(gpus, node, lookahead, overtakes);
    };
});

}  // namespace
}  // namespace tailrace
