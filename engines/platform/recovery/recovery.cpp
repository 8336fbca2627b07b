// A try that resumes takes the key of the one that committed, and so its path. It passes along that path in
// no time, and goes on from the point of the commit.
#include "core/tally.hpp"
#include "hardware/machine.hpp"
#include "platform/checkpoints.hpp"

namespace tailrace {
namespace {

class CheckpointRecovery {
public:
    CheckpointRecovery(Simulation& simulation, const Value& parameters)
        : checkpoints_(simulation.get<Checkpoints>()),
          fixed_(parameters["fixed_time"].integer()),
          page_time_(parameters["page_time"].number()),
          rebuilds_(simulation.get<Services>().column(
              [](const Value& group) { return group["rebuild"].integer(); })),
          cause_(simulation.measures.cause("recovery", "Recovery",
                                           "Fetching a saved state, and rebuilding the rest.")),
          recoveries_(simulation,
                      {"checkpoints.recoveries", "Recoveries", "", "Tries that resume from a commit."}),
          kept_(simulation, {"checkpoints.kept_s", "Compute kept", "s",
                             "The compute that those need not repeat.", Better::kHigher}) {
        Programs& programs = simulation.programs;
        programs.add_stage("function", Layer::kHardware, [this](auto&, Builder& builder, auto& inner) {
            builder.either([this](Strand& strand) { return choose_version(strand); },
                           [&](Builder&) { emit_resumed(builder, inner); }, [&](Builder&) { inner(); });
        });
        for (const Value& kind : parameters["skipped"].list()) {
            programs.add_stage(
                kind.text(), kOutsideAll, [this](const Step& step, Builder& builder, auto& inner) {
                    const bool calls = step.kind == "call" || step.kind == "send";
                    const bool recorded_call = step.kind == "call" && !step.source;
                    builder.only_if(
                        [=, this](Strand& strand) { return happens(strand, calls, recorded_call); },
                        [&](Builder&) { inner(); });
                });
        }
    }

private:
    static constexpr Layer kOutsideAll{-1};  // nothing may even count a step that is passed over

    bool choose_version(Strand& strand) {
        const Checkpoints::Version* version = checkpoints_.version(strand);
        if (!version || version->node == kNowhere) return false;
        if (checkpoints_.on_node && version->node != strand.instance->node) return false;
        Checkpoints::Process& process = *checkpoints_.process(strand);
        process.resumed = version->position;
        process.attempt_key = strand.key;
        strand.amount = version->pages;
        return true;
    }

    void emit_resumed(Builder& builder, const std::function<void()>& inner) {
        checkpoints_.emit_transfer(builder, false, page_time_, cause_);
        builder.then([this](Strand& strand, const Op*) { return strand.sleep(fixed_, cause_); });
        builder.only_if([this](Strand& strand) { return (strand.amount = rebuilds_[strand.service]) > 0; },
                        [this](Builder& body) { Machine::work(body, cause_); });
        builder.then([this](Strand& strand) {
            Checkpoints::Process& process = *checkpoints_.process(strand);
            process.skipping = true;
            process.safe_at = strand.now();
            strand.key = process.resumed.key;
            recoveries_.add(strand);
            kept_.add(strand, double(process.resumed.computed) / kSecond);
        });
        inner();
        builder.then([this](Strand& strand) { strand.key = checkpoints_.process(strand)->attempt_key; });
    }

    bool happens(Strand& strand, bool calls, bool recorded_call) {
        const Checkpoints::Process* process = checkpoints_.process(strand);
        if (!process || process->resumed.step == 0) return true;
        if (!process->skipping) {
            // A callee draws afresh, or it would fail each time just as it did before.
            if (calls) strand.step_key = strand.step_key.with(process->attempt_key);
            return true;
        }
        if (recorded_call && strand.request && !strand.request->steps.empty())
            strand.cursor = strand.request->steps[strand.cursor - 1].after;
        return false;
    }

    Checkpoints& checkpoints_;
    Time fixed_;
    double page_time_;
    std::vector<Time> rebuilds_;  // by service
    Cause cause_;
    Tally recoveries_, kept_;
};

const Registration kRegistration("recovery", [](Simulation& simulation, const Value& parameters) {
    simulation.make<CheckpointRecovery>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
