// A compute step is cut by evenly spaced calls into the kernel, each of which touches its class's data.
#include <algorithm>

#include "core/distribution.hpp"
#include "hardware/data_sets.hpp"
#include "hardware/kernel_classes.hpp"
#include "workload/delays.hpp"

namespace tailrace {
namespace {

class KernelCalls {
public:
    KernelCalls(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          sets_(simulation.get<DataSets>()),
          touches_(parameters["touches"].number()),
          net_elsewhere_(parameters["net_elsewhere"].flag()),
          cause_(own_cause(simulation, "kernel", "Kernel", "Work in calls to the sandbox's kernel.")),
          calls_left_(simulation.kernel.local()),
          spacing_(simulation.kernel.local()),
          until_call_(simulation.kernel.local()),
          usual_(
              simulation.get<Services>().column([this](const Value& group) { return read_usual(group); })) {
        for (const char* name : kKernelClassNames) sets_.add(name, parameters["data"].number());
        // The calls are taken out before hits are added to the step, and spaced over the sum.
        simulation.programs.add_stage(
            "compute", Layer::kPlacement, [this](const Step& step, Builder& builder, auto& inner) {
                const Value* given = step.given("kernel_calls");
                declared_ = given ? &simulation_.make<Sequence>(read_sequence(*given)) : nullptr;
                builder.then([this, declared = declared_](Strand& strand) {
                    strand[calls_left_] = declared ? std::int64_t(declared->size()) : take_out_calls(strand);
                });
                inner();
            });
        simulation.programs.add_stage(
            "compute", Layer::kAdmission, [this](auto&, Builder& builder, auto& inner) {
                builder.then([this](Strand& strand) {
                    strand[until_call_] = strand[spacing_] = strand.amount / (strand[calls_left_] + 1);
                });
                inner();
            });
        simulation.programs.add_stage("work", Layer::kProtocol, [this](auto&, Builder& builder, auto& inner) {
            if (!sets_.emitting_compute()) return inner();
            builder.either(
                [this](const Strand& strand) { return strand.working == Cause{} && strand[calls_left_] > 0; },
                [&](Builder&) { emit_segments(builder, inner); }, [&](Builder&) { inner(); });
        });
        simulation.measures.metric({"kernel.calls_per_s", "Kernel calls", "1/s", "Over the measured window."},
                                   [this] { return Amount(calls_.total(), simulation_.window.seconds()); });
    }

private:
    struct Call {
        KernelClass kind;
        Time time;
        double touches;
    };
    using Sequence = std::vector<Call>;  // the last call first

    // Of steps that declare none.
    struct Usual {
        double share;
        Time time;
        const Choice* classes;
    };

    struct Segments final : Frame {
        explicit Segments(Time work) : left(work) {}
        Time left;
        DataSets::Visit interrupted{};
    };

    Usual read_usual(const Value& group) {
        std::vector<double> weights;
        for (const char* name : kKernelClassNames) weights.push_back(group["kernel_mix"][name].number());
        if (net_elsewhere_) weights[kNetworking] = 0;
        double all = 0, kept = 0;
        for (const char* name : kKernelClassNames) all += group["kernel_mix"][name].number();
        for (const double weight : weights) kept += weight;
        const Time time = group["kernel_call_time"].integer();
        const double share = group["kernel_share"].number();
        if (kept == 0) return {0, time, nullptr};
        if (weights != last_weights_) last_choice_ = &simulation_.make<Choice>(last_weights_ = weights);
        return {share * kept / all, time, last_choice_};
    }

    // Each class is spread evenly over the step.
    Sequence read_sequence(const Value& given) const {
        std::vector<std::pair<double, Call>> placed;
        for (std::size_t kind = 0; kind < kKernelClassNames.size(); ++kind) {
            const Value& of_class = given[kKernelClassNames[kind]];
            if (of_class.is_null()) continue;
            const Value& touches = of_class["touches"];
            const Call call{KernelClass(kind), of_class["time"].integer(),
                            touches.is_null() ? touches_ : touches.number()};
            const double count = of_class["calls"].number();
            for (double each = 0.5; each < count; ++each) placed.emplace_back(-each / count, call);
        }
        std::ranges::stable_sort(placed, {}, &std::pair<double, Call>::first);
        Sequence sequence;
        for (const auto& [place, call] : placed) sequence.push_back(call);
        return sequence;
    }

    // Rounded up or down at random, so that short steps make their share. None is longer than its step.
    std::int64_t take_out_calls(Strand& strand) const {
        constexpr Key kPurpose = Key().with("kernel calls");
        const Usual& usual = usual_[strand.service];
        const double mean = double(strand.amount) * usual.share / double(usual.time);
        const std::int64_t calls = std::min(
            std::int64_t(mean + (1 - strand.step_key.with(kPurpose).uniform())), strand.amount / usual.time);
        strand.amount -= calls * usual.time;
        return calls;
    }

    Call next_call(Strand& strand, const Sequence* declared) const {
        constexpr Key kPurpose = Key().with("kernel class");
        const auto index = std::size_t(--strand[calls_left_]);
        if (declared) return (*declared)[index];
        const Usual& usual = usual_[strand.service];
        return {KernelClass(usual.classes->draw(strand.step_key.with(kPurpose).with(index))), usual.time,
                touches_};
    }

    void emit_segments(Builder& builder, const std::function<void()>& work) {
        builder.then([](Strand& strand) { strand.push<Segments>(strand.amount); });
        const Op& segment = builder.then([this](Strand& strand) {
            Time& left = strand.top<Segments>().left;
            left -= strand.amount = strand[calls_left_] ? std::min(left, strand[until_call_]) : left;
            strand[until_call_] -= strand.amount;
        });
        work();
        builder.only_if([this](const Strand& strand) { return strand[calls_left_] && !strand[until_call_]; },
                        [&](Builder&) {
                            builder.then([this, declared = declared_](Strand& strand) {
                                enter(strand, next_call(strand, declared));
                            });
                            work();
                            builder.then([this](Strand& strand) { leave(strand); });
                            builder.jump(segment);
                        });
        builder.then([](Strand& strand) { strand.pop(); });
    }

    void enter(Strand& strand, Call call) {
        strand.top<Segments>().interrupted = sets_.visit(strand);
        strand.amount = call.time;
        strand.working = cause_;
        sets_.set_visit(strand, {sets_.own_sets(strand.instance->service) + call.kind,
                                 call.touches / double(call.time), kEndOfTime});
        calls_.add(simulation_.window);
    }

    void leave(Strand& strand) const {
        sets_.set_visit(strand, strand.top<Segments>().interrupted);
        strand.working = {};
        strand[until_call_] = strand[spacing_];
    }

    Simulation& simulation_;
    DataSets& sets_;
    double touches_;
    bool net_elsewhere_;
    Cause cause_;
    Local calls_left_, spacing_, until_call_;
    std::vector<double> last_weights_;  // the many services of a trace share one `Choice`
    const Choice* last_choice_ = nullptr;
    std::vector<Usual> usual_;            // by service
    const Sequence* declared_ = nullptr;  // by the step whose operations are being emitted
    Tally calls_;
};

const Registration kRegistration("kernel_calls", [](Simulation& simulation, const Value& parameters) {
    simulation.make<KernelCalls>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
