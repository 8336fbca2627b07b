// The operations by which strands enter a guest, get its virtual CPUs and leave it.
#include "platform/virtual_cpus.hpp"

namespace tailrace {

namespace {

struct Outside final : Frame {
    explicit Outside(std::int64_t serial) : inside(serial) {}
    std::int64_t inside;
};

}  // namespace

void VirtualCpus::add_stages(Time ingress) {
    Programs& programs = simulation_.programs;
    programs.add_stage("work", Layer::kPlatform, [this](const Step& step, Builder& builder, auto& inner) {
        if (step.via == "guest") return inner();
        builder.then([this](Strand& strand, const Op* next) {
            return !inside(strand) || pin(strand) ? next : strand.run_program(take_program_, next);
        });
        inner();
        builder.then([this](Strand& strand) {
            if (inside(strand)) unpin(strand);
        });
    });
    const Cause cause = simulation_.measures.cause("ingress", "Ingress", "A guest takes a call in.");
    programs.add_stage("invoke", Layer::kRuntime, [=, this](const Step& step, Builder& builder, auto& inner) {
        if (step.via == "background") return inner();
        builder.then([this](Strand& strand) {
            strand.release_claim();
            strand.push<Outside>(std::exchange(strand[inside_], std::int64_t(strand.instance->serial)));
        });
        emit_runtime_work(builder, ingress, cause);
        builder.then([this](Strand& strand) {
            strand.release_claim();
            guest_of(*strand.instance).just_entered = true;
        });
        inner();
        builder.expand({"guest_reply"});
        builder.then([this](Strand& strand) {
            strand.release_claim();
            strand[inside_] = strand.top<Outside>().inside;
            strand.pop();
        });
    });
}

void VirtualCpus::build_programs() {
    Builder take(simulation_.programs, take_program_);
    take.then([this](Strand& strand) {
        strand.push<Start>(strand, std::exchange(guest_of(*strand.instance).just_entered, false));
    });
    take.expand({"guest_place"});
    take.expand({"guest_switch"});
    take.then([this](Strand& strand) {
        if (!is_first(strand)) {
            hand_offs_.add(strand);
            hand_off_time_.add(strand, double(strand.now() - strand.top<Start>().since));
        }
        end_start(strand);
    });
    take.emit<Return>();

    Builder idle(simulation_.programs, idle_program_);
    idle.then([this](Strand& own, const Op*) { return own.stall(0, queue_cause_); });
    idle.expand({"guest_idle"});
    idle.then([this](Strand& own, const Op*) {
        VirtualCpu& cpu = *of(own);
        cpu.unlink();
        halt(cpu);
        return own.finish();
    });
}

void VirtualCpus::end_start(Strand& strand) {
    strand.amount = strand.top<Start>().amount;
    strand.working = strand.top<Start>().working;
    strand.pop();
}

void VirtualCpus::emit_overhead(Builder& builder, Time time, Cause cause) {
    builder.then([=](Strand& strand) {
        strand.amount = time;
        strand.working = cause;
    });
    builder.expand({"work", nullptr, "guest"});
}

void VirtualCpus::emit_runtime_work(Builder& builder, Time time, Cause cause) {
    builder.then([this](Strand& strand, const Op* next) {
        const bool has_one = pin(strand);
        strand.push<Start>(strand, false);
        if (has_one) return next;
        if (Guest& guest = guest_of(*strand.instance); !guest.dry.empty()) {
            take_dry(strand, guest.dry.back());
        } else if (has_halted(*strand.instance)) {
            take_halted(strand);
        } else {
            return queue(strand);
        }
        return next;
    });
    emit_overhead(builder, time, cause);
    builder.then([this](Strand& strand) {
        end_start(strand);
        unpin(strand);
    });
}

void VirtualCpus::emit_take(Builder& builder) {
    builder.only_if([this](const Strand& strand) { return !of(strand); },
                    [](Builder& body) {
                        body.then([](Strand& strand) {
                            strand.push<Start>(strand, false);
                            strand.amount = 0;
                        });
                        body.expand({"work"});
                        body.then([](Strand& strand) { end_start(strand); });
                    });
}

void VirtualCpus::emit_blocking(Builder& builder, const std::function<void()>& body) {
    builder.then([this](Strand& strand) {
        pin(strand);
        strand[inside_] = 0;
    });
    body();
    builder.then([](Strand& strand) { strand.push<Start>(strand, false); });
    emit_overhead(builder, 0, wake_cause);  // the host gives it a core again
    builder.then([this](Strand& strand) {
        end_start(strand);
        strand[inside_] = std::int64_t(strand.instance->serial);
        unpin(strand);
    });
}

}  // namespace tailrace
