#include "workload/background.hpp"

#include <algorithm>

#include "core/tally.hpp"
#include "workload/requests.hpp"
#include "workload/services.hpp"

namespace tailrace {

namespace {

// Background work would keep a run alive whose requests wait for one another. A request that only waits for
// a core gets one within a round of each thread, so many more rounds with none moving are a deadlock.
// Background work also keeps controllers' timers armed, so those are waited for only a few times over.
class DeadlockWatch {
public:
    explicit DeadlockWatch(Kernel& kernel) : kernel_(kernel) {}

    bool sees_one_after_round() {
        if (++rounds_ < kRoundsBetweenLooks) return false;
        if (const Time until = kernel_.may_move_until(); until >= kEndOfTime) {
            rounds_ = waits_ = 0;
        } else if (waits_ == 0 || kernel_.now() > waiting_until_) {
            waiting_until_ = until;
            ++waits_;
        }
        return waits_ > kMostWaits && rounds_ > kRoundsBetweenLooks + 16 * kernel_.strands();
    }

private:
    static constexpr std::int64_t kRoundsBetweenLooks = 1 << 16, kMostWaits = 3;

    Kernel& kernel_;
    std::int64_t rounds_ = 0, waits_ = 0;
    Time waiting_until_ = 0;
};

// A thread whose round is cut short starts the next after a pause, which doubles until one succeeds.
class Thread final : private Timer {
public:
    Thread(Kernel& kernel, const Context& context, const Op* program)
        : Timer(Kind::kDaemon), kernel_(kernel), context_(context), program_(program) {
        fire();
    }

    static void next_round(Strand& strand) {
        Thread& thread = strand.top<Running>().thread;
        thread.pause_ = kFirstPause;
        strand.step_key = thread.next_key();
    }

private:
    static constexpr Time kFirstPause = 1'000'000, kLongestPause = 1'000'000'000;

    struct Running final : Frame {
        explicit Running(Thread& of) : thread(of) {}
        void unwind(Strand&) override { thread.restart_later(); }
        Thread& thread;
    };

    Key next_key() { return context_.step_key = context_.step_key.with(0); }
    void fire() override { kernel_.spawn(context_, program_).push<Running>(*this); }
    bool endless() const override { return true; }
    void restart_later() {
        next_key();
        kernel_.timers.arm(*this, kernel_.now() + pause_);
        pause_ = std::min(2 * pause_, kLongestPause);
    }

    Kernel& kernel_;
    Context context_;
    const Op* program_;
    Time pause_ = kFirstPause;
};

bool has_threads(const ServiceGroup& group) { return group.source->has("threads"); }

}  // namespace

Background::Background(Simulation& simulation) {
    if (std::ranges::none_of(simulation.get<Services>().groups(), has_threads)) return;
    account = &simulation.account("background", "background work");
    account->endless = true;
}

std::function<void()> build_background(Simulation& simulation) {
    const std::vector<ServiceGroup>& groups = simulation.get<Services>().groups();
    Account* const account = simulation.get<Background>().account;
    if (!account) return [] {};

    const Window& window = simulation.window;
    Tally& rounds = simulation.make<Tally>();
    simulation.measures.metric(
        {"background.rounds_per_s", "Background throughput", "1/s",
         "Rounds of background work that end, over the measured window.", Better::kHigher, true},
        [&] { return Amount(rounds.total(), window.seconds()); });
    const Op* program = nullptr;
    Builder builder(simulation.programs, program);
    builder.expand({"invoke", nullptr, "background"});
    builder.then(
        [&, &watch = simulation.make<DeadlockWatch>(simulation.kernel)](Strand& strand, const Op* next) {
            if (watch.sees_one_after_round()) {
                simulation.get<Requests>().abandon();
                return kParked;
            }
            rounds.add(window);
            Thread::next_round(strand);
            return next;
        });
    builder.jump(*program);

    return [=, &simulation, &groups] {
        for (const ServiceGroup& group : groups) {
            if (!has_threads(group)) continue;
            const Value& source = *group.source;
            const Key key = simulation.seed.with("background").with(source["name"].text());
            for (std::uint64_t thread = 0; thread < std::uint64_t(source["threads"].integer()); ++thread) {
                simulation.make<Thread>(
                    simulation.kernel,
                    Context{
                        .account = account, .callee = group.first, .key = {}, .step_key = key.with(thread)},
                    program);
            }
        }
    };
}

}  // namespace tailrace
