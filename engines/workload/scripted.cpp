#include "workload/scripted.hpp"

#include <numeric>

#include "core/distribution.hpp"
#include "workload/outline.hpp"
#include "workload/services.hpp"
#include "workload/threads.hpp"

namespace tailrace {

namespace {

// A step's `position` is a hash of its path in the source, so no expansion shifts a draw.
class Compiler {
public:
    explicit Compiler(Simulation& simulation)
        : simulation_(simulation), groups_(simulation.get<Services>().groups()) {}

    Outline body(const Value& steps, Key position, Builder& builder) {
        Outline outline;
        for (const Value& source : steps.list()) {
            outline.push_back({.position = position.with(outline.size()), .source = &source});
            step({source["kind"].text(), &source}, outline.back(), builder);
        }
        return outline;
    }

private:
    struct Loop final : Frame {
        explicit Loop(Key outside) : key(outside) {}
        Key key;
        std::int64_t round = 0;
    };

    void step(const Step& step, OutlinedStep& outlined, Builder& builder) {
        const Value& source = *step.source;
        const Key position = outlined.position;
        if (step.kind == "parallel") return parallel(source["bodies"].list(), outlined, builder);
        if (step.kind == "branch") return branch(source, outlined, builder);
        if (step.kind == "repeat") return repeat(source, outlined, builder);
        if (step.kind == "threads") return threads(source, outlined, builder);
        if (step.kind == "call") outlined.kind = OutlinedStep::kCall;
        if (source.has("service")) {
            draw_callee(std::size_t(source["service"].integer()), outlined, builder);
        } else if (source.has("time")) {
            builder.then([position, time = Distribution(source["time"])](Strand& strand) {
                strand.step_key = strand.key.with(position);
                strand.amount = time.draw(strand.step_key);
            });
        } else {  // a mechanism's own kind of step
            builder.then([position](Strand& strand) { strand.step_key = strand.key.with(position); });
        }
        builder.expand(step);
    }

    void draw_callee(std::size_t group, OutlinedStep& outlined, Builder& builder) {
        const Choice*& copies = copy_choices_[group];
        if (!copies) copies = &simulation_.make<Choice>(groups_[group].popularity);
        outlined.choice = copies;
        outlined.first_copy = groups_[group].first;
        builder.then([position = outlined.position, copies, first = groups_[group].first](Strand& strand) {
            strand.step_key = strand.key.with(position);
            strand.callee = first + copies->draw(strand.step_key);
        });
    }

    void parallel(const Value::List& bodies, OutlinedStep& outlined, Builder& builder) {
        outlined.kind = OutlinedStep::kParallel;
        std::vector<const Op*> branches(bodies.size());
        for (std::size_t number = 0; number < bodies.size(); ++number) {
            Builder side = builder.side_program(branches[number]);
            outlined.bodies.push_back(body(bodies[number], outlined.position.with(number), side));
            side.emit<Finish>();
        }
        builder.then([branches](Strand& strand, const Op*) {
            Join& join = strand.push<Join>(strand, Join::Until::kAll);
            for (const Op* branch : branches) join.fork(branch);
            return join.wait();
        });
    }

    void branch(const Value& source, OutlinedStep& outlined, Builder& builder) {
        const Value::List& bodies = source["bodies"].list();
        std::vector<double> weights = source["probabilities"].numbers();
        weights.push_back(std::max(0.0, 1 - std::accumulate(weights.begin(), weights.end(), 0.0)));
        auto& arms = simulation_.make<std::vector<const Op*>>(bodies.size());
        outlined.kind = OutlinedStep::kBranch;
        outlined.choice = &simulation_.make<Choice>(weights);
        builder.then(
            [position = outlined.position, &arms, choice = *outlined.choice](Strand& strand, const Op* next) {
                const std::uint32_t arm = choice.draw(strand.key.with(position));
                return arm < arms.size() ? arms[arm] : next;
            });
        for (std::size_t number = 0; number < bodies.size(); ++number) {
            Builder side = builder.side_program(arms[number]);
            outlined.bodies.push_back(body(bodies[number], outlined.position.with(number), side));
            builder.merge(side);
        }
    }

    void repeat(const Value& source, OutlinedStep& outlined, Builder& builder) {
        const Key position = outlined.position;
        outlined.kind = OutlinedStep::kRepeat;
        outlined.times = source["times"].integer();
        const Op*& round = simulation_.make<const Op*>();
        builder.then([](Strand& strand) { strand.push<Loop>(strand.key); });
        const Op& test =
            builder.then([position, &round, times = outlined.times](Strand& strand, const Op* next) {
                Loop& loop = strand.top<Loop>();
                if (loop.round < times) {
                    strand.key = loop.key.with(position).with(std::uint64_t(loop.round++));
                    return round;
                }
                strand.key = loop.key;
                strand.pop();
                return next;
            });
        Builder side = builder.side_program(round);
        outlined.bodies.push_back(body(source["bodies"].list().front(), position, side));
        side.jump(test);
    }

    void threads(const Value& source, OutlinedStep& outlined, Builder& builder) {
        outlined.kind = OutlinedStep::kRepeat;
        outlined.times = source["count"].integer() * source["rounds"].integer();
        simulation_.get<Threads>().emit(builder, source, outlined.position, [&](Builder& each) {
            outlined.bodies.push_back(body(source["bodies"].list().front(), outlined.position, each));
        });
    }

    Simulation& simulation_;
    const std::vector<ServiceGroup>& groups_;
    std::map<std::size_t, const Choice*> copy_choices_;
};

}  // namespace

void build_scripted_programs(Simulation& simulation) {
    Services& services = simulation.get<Services>();
    Compiler compiler(simulation);
    for (const ServiceGroup& group : services.groups()) {
        if (!group.source->has("steps")) continue;
        const Op* program = nullptr;
        Builder builder(simulation.programs, program);
        Outline outline = compiler.body((*group.source)["steps"], Key().with("steps"), builder);
        if (Outlines* outlines = simulation.find<Outlines>())
            outlines->add(group.first, group.popularity.size(), std::move(outline));
        builder.emit<Return>();
        for (ServiceId copy = 0; copy < group.popularity.size(); ++copy)
            services[group.first + copy].program = program;
    }
}

}  // namespace tailrace
