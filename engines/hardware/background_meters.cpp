#include "hardware/background_meters.hpp"

#include <algorithm>

#include "hardware/core_power.hpp"
#include "hardware/machine.hpp"
#include "workload/background.hpp"
#include "workload/requests.hpp"

namespace tailrace {
namespace {

// The threads' own compute steps, in the time that the reference core would take. Stalls are no part of it,
// and a step counts as it goes, so a long one is spread over the time that it takes.
class UsefulWork {
public:
    UsefulWork(Simulation& simulation, const Account& account) : done_(simulation.window.meter()) {
        simulation.programs.add_stage(
            "work", Layer::kHardware, [this, &account](auto&, Builder& builder, auto& inner) {
                const auto useful = [&account](const Strand& strand) {
                    return strand.account == &account && strand.working == Cause{};
                };
                builder.only_if(useful, [this](Builder& body) {
                    body.then(
                        [this](Strand& strand) { pieces_.push_back(strand.push<Piece>(*this, strand)); });
                });
                inner();
                builder.only_if(
                    useful, [](Builder& body) { body.then([](Strand& strand) { strand.unwind<Piece>(); }); });
            });
        Window& window = simulation.window;
        window.before_reading([this] { pieces_.for_each([this](Piece& piece) { enter(piece); }); });
        const Description description{"background.work_per_s", "Background work done", "cores",
                                      "Compute that background work gets done, as reference cores that never "
                                      "stall. Switches, hand-overs "
                                      "and refills do not count.",
                                      Better::kHigher};
        simulation.measures.metric(description,
                                   [this, &window] { return Amount(done_.seconds(), window.seconds()); });
        simulation.measures.series(description, done_);
    }

private:
    struct Piece final : Frame, Link<> {
        Piece(UsefulWork& of_work, const Strand& of_strand)
            : work(of_work), strand(of_strand), left(of_strand.amount) {}
        void unwind(Strand&) override {
            work.enter(*this);
            unlink();
        }

        UsefulWork& work;
        const Strand& strand;
        Time left;  // when it was last entered
    };

    void enter(Piece& piece) {
        const Core* core = piece.strand.core;
        Time left = piece.strand.amount;
        if (core && core->working())
            left -= to_time(double(piece.strand.now() - core->stalls_end()) * core->speed());
        left = std::clamp<Time>(left, 0, piece.left);
        done_.add_area(std::exchange(piece.left, left) - left);
    }

    Meter& done_;
    List<Piece> pieces_;
};

void declare_energy(Simulation& simulation, const Account& account) {
    Measures& measures = simulation.measures;
    const Meter& cores = static_cast<const Meter&>(account.busy_cores);
    const double watts = simulation.get<CorePower>().active;
    const auto joules = [&cores, watts] { return watts * cores.seconds(); };
    measures.metric(
        {"background.energy_j", "Background energy", "J",
         "What busy cores add while background work holds them, stalls included.", Better::kLower},
        joules);
    measures.series({"background.power_w", "Background power", "W",
                     "What busy cores add while background work holds them.", Better::kLower},
                    cores, watts);
    measures.metric({"energy.foreground_per_request_j", "Energy per request, without background", "J",
                     "All energy but that of background work, over completed requests.", Better::kLower},
                    [joules, &measures, &requests = simulation.get<Requests>()] {
                        return Amount(measures.joules() - joules(), double(requests.completed()));
                    });
}

}  // namespace

void declare_background_meters(Simulation& simulation) {
    const Account* account = simulation.get<Background>().account;
    if (!account) return;
    simulation.make<UsefulWork>(simulation, *account);
    declare_energy(simulation, *account);
}

}  // namespace tailrace
