#include <algorithm>

#include "hardware/gpus.hpp"
#include "hardware/offloads.hpp"
#include "workload/services.hpp"

namespace tailrace {
namespace {

// Takes offloads to the GPUs, each as the kernel of its step or, if it is a share, of its service.
class Stages {
public:
    Stages(Simulation& simulation, const Value& parameters)
        : offloads_(simulation.get<Offloads>()),
          gpus_(simulation.provide<Gpus>(simulation, parameters)),
          bare_{.number = 0,
                .worker_start = parameters["worker_start"].integer(),
                .speedup = parameters["speedup"].number()} {
        const Services& services = simulation.get<Services>();
        by_service_ = services.column([this](const Value& group) {
            return group.has("gpu_kernel") ? &kernel(group["gpu_kernel"]) : &bare_;
        });
        simulation.programs.add_stage(
            "offload", Layer::kHardware,
            [this](const Step& step, Builder& builder, auto&) { emit(step, builder); });

        std::vector<std::string> names;
        for (const Value& name : parameters["named_by"].list()) names.push_back(name.text());
        if (names.empty()) return;
        std::ranges::sort(names);
        named_ = services.column(
            [&](const Value& group) { return std::ranges::binary_search(names, group["name"].text()); });
        // The share of a service with a kernel of its own is offered to no other device first.
        simulation.programs.add_stage(
            "offload", Layer::kPlatform, [this](const Step& step, Builder& builder, auto& inner) {
                if (step.via != "share") return inner();
                builder.either([this](Strand& strand) -> bool { return named_[strand.service]; },
                               [&](Builder& body) { emit(step, body); }, [&](Builder&) { inner(); });
            });
    }

private:
    // A step may be expanded many times, and is one kernel.
    const GpuKernel& kernel(const Value& form) {
        const auto [place, is_new] = kernels_.try_emplace(&form, bare_);
        GpuKernel& made = place->second;
        if (!is_new) return made;
        made.number = std::uint32_t(kernels_.size());
        made.constants = form["constants"].integer();
        made.inputs = form["inputs"].integer();
        made.temporaries = form["temporaries"].integer();
        made.recycled_temporaries = form["recycled_temporaries"].integer_or(made.temporaries);
        made.outputs = form["outputs"].integer();
        made.launches = form["launches"].integer();
        made.worker_start = form["worker_start"].integer_or(made.worker_start);
        if (form.has("speedup") && !form["speedup"].is_null()) made.speedup = form["speedup"].number();
        if (form.has("time") && !form["time"].is_null()) made.time.emplace(form["time"]);
        return made;
    }

    void emit(const Step& step, Builder& builder) {
        const Value* given = step.given("gpu_kernel");
        builder.then([this, own = given                 ? &kernel(*given)
                                  : step.via == "share" ? nullptr
                                                        : &bare_](Strand& strand, const Op*) {
            return gpus_.offload(strand, own ? *own : *by_service_[strand.service]);
        });
        builder.then([this](Strand& strand) {
            strand.pop();
            offloads_.done(strand);
        });
    }

    Offloads& offloads_;
    Gpus& gpus_;
    const GpuKernel bare_;  // of a step that describes none
    std::map<const Value*, GpuKernel> kernels_;
    std::vector<const GpuKernel*> by_service_;
    std::vector<bool> named_;
};

const Registration kRegistration("gpu", [](Simulation& simulation, const Value& parameters) {
    simulation.make<Stages>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
