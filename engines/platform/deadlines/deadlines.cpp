// A plan gives each function a time. A request adds those up along the path that it really takes, so its
// deadlines are right whichever calls it makes.
#include <algorithm>

#include "platform/deadlines/split.hpp"
#include "platform/pacing.hpp"
#include "platform/workflow_plans.hpp"
#include "workload/requests.hpp"

namespace tailrace {
namespace {

struct Target {
    explicit Target(const Value& form)
        : time(double(form["time"].integer())), multiple(form["multiple"].number()) {}
    double time, multiple;
};

// The requests that enter by one service, and the messages that are sent to it.
struct Application {
    struct Function {
        ServiceId service;
        Level level;
        double time, begins;
        bool operator<(const Function& other) const { return service < other.service; }
    };

    explicit Application(Target given) : limit(given) {}
    double target() const { return std::min(limit.time + limit.multiple * unloaded, double(kEndOfTime)); }

    Target limit;
    std::int64_t completed = 0;
    double unloaded = 0;  // the mean latency at the nominal clock, without queues and starts
    // The recent request that had the most to do, since the target is on the tail.
    std::vector<MadeCall> longest;
    double longest_unloaded = 0;
    std::int64_t longest_at = 0;
    // The plan.
    std::vector<Function> functions;  // by service
    Level unplanned_level = 0;
    double stretch = 1;
    Time next_plan = 0;
};

// A point on a path through a request.
struct Reached {
    double planned = 0, unloaded = 0;  // the one since the request arrived, the other since the caller began
};

struct Lane {
    Reached at;
    std::uint32_t number;
};

struct Progress {
    Application* application;
    Time arrival;
    bool is_entry, planned;
    Reached at;
    Level level;
    double own_left, pace;  // of its planned time, and how much of that a nanosecond of its own uses up
    Demand accounted;
    // Its place among its caller's calls.
    Lane lane;
    std::uint32_t group;
    double lead;
    // Its own calls.
    Reached group_began;
    std::uint32_t groups, lanes;
    std::vector<Lane> free_lanes;
    std::vector<MadeCall> made;
    std::vector<std::uint32_t> callees;  // in `made`
};

class Deadlines final : private Profiles::Observer {
public:
    enum class Split { kProportional, kReserving, kSharing };

    Deadlines(Simulation& simulation, const Value& parameters, Split split)
        : simulation_(simulation),
          profiles_(simulation.get<Profiles>()),
          frequencies_(simulation.get<Frequencies>()),
          plans_(simulation.provide<WorkflowPlans>()),
          split_(split),
          period_(parameters["period"].integer()),
          in_force_(parameters["in_force"].flag()),
          targets_(
              simulation.get<Services>().column([usual = Target(parameters["target"])](const Value& group) {
                  return group["latency_target"].is_null() ? usual : Target(group["latency_target"]);
              })),
          applications_(targets_.size()),
          by_service_(targets_.size()) {
        profiles_.observe(*this);
        count_misses();
    }

private:
    static constexpr std::size_t kMostCalls = 1000;  // of a request, in a plan

    struct Misses {
        double missed = 0, all = 0;
        void add(bool late) {
            missed += late;
            ++all;
        }
        Amount share() const { return {missed, all}; }
    };

    struct Judged final : Frame {
        Judged(Deadlines& deadlines, ServiceId by) : owner(deadlines), entry(by) {}
        void unwind(Strand& strand) override { owner.judge(strand, entry, false); }
        Deadlines& owner;
        ServiceId entry;
    };

    Application& application(ServiceId entry) {
        if (!applications_[entry]) applications_[entry] = std::make_unique<Application>(targets_[entry]);
        return *applications_[entry];
    }

    void began(Invocation& invocation, Invocation* caller, Strand& strand) override {
        if (invocation.is_start) return;
        Progress& own = progress_.of(invocation);
        own.is_entry = !caller;
        own.groups = 0;
        own.made.clear();
        own.callees.clear();
        caller ? begin_call(own, *caller) : begin_request(own, strand);
        own.at = {own.lane.at.planned, 0};
        own.accounted = {};
        own.own_left = own.pace = 0;
        own.level = frequencies_.nominal;
        if (!own.planned) return;
        const Application& in = *own.application;
        const auto found = std::lower_bound(in.functions.begin(), in.functions.end(),
                                            Application::Function{invocation.service, 0, 0, 0});
        const bool listed = found != in.functions.end() && found->service == invocation.service;
        own.level = listed ? found->level : in.unplanned_level;
        own.own_left = in.stretch * (listed ? found->time : time_at(own.level, invocation.service));
        own.pace =
            own.own_left /
            std::max(active(profiles_.of(invocation.service).mean, own.level, invocation.service), 1.0);
        set_deadline(invocation, own);
    }

    void begin_request(Progress& own, Strand& strand) {
        Application& in = application(strand.service);
        const bool awaited = strand.request && &requests_.origin(strand) == strand.request->root;
        if (in_force_ && in.completed > 0 && strand.now() >= in.next_plan) plan(in);
        own.application = &in;
        own.arrival = awaited ? strand.request->arrival : strand.now();
        own.planned = !in.functions.empty();
        own.lane = {};
        if (!plans_.on_expected) return;
        const ServiceId entry = strand.service;
        for (const Application::Function& each : in.functions) {
            if (each.service != entry)
                plans_.on_expected(strand, each.service, own.arrival + to_time(in.stretch * each.begins));
        }
    }

    // A call follows the one that returned last, or else runs beside those that are out.
    void begin_call(Progress& own, Invocation& caller) {
        Progress& outer = progress_.of(caller);
        const Demand spent = caller.spent(simulation_.now());
        if (caller.calls_out == 1) {
            const Demand since{spent.run - outer.accounted.run, spent.block - outer.accounted.block};
            const double used =
                std::clamp(outer.pace * active(since, outer.level, caller.service), 0.0, outer.own_left);
            outer.accounted = spent;
            outer.own_left -= used;
            outer.at.planned += used;
            outer.group_began = outer.at;
            ++outer.groups;
            outer.lanes = 0;
            outer.free_lanes.clear();
        }
        if (outer.free_lanes.empty()) outer.free_lanes.push_back({outer.group_began, outer.lanes++});
        own.lane = outer.free_lanes.back();
        outer.free_lanes.pop_back();
        own.group = outer.groups;
        own.lead = spent.run + spent.block;
        own.application = outer.application;
        own.arrival = outer.arrival;
        own.planned = outer.planned;
    }

    void ended(Invocation& invocation, Invocation* caller, bool completed) override {
        if (invocation.is_start) return;
        Progress& own = progress_.of(invocation);
        if (!completed) {
            if (caller) progress_.of(*caller).free_lanes.push_back(own.lane);
            return;
        }
        const Time now = simulation_.now();
        if (own.planned && invocation.counted) calls_.add(now > invocation.deadline + kRoundingSlack);
        const Demand spent = invocation.spent(now);
        const double own_time = spent.run + spent.block, unloaded = own_time + own.at.unloaded;
        for (const std::uint32_t callee : own.callees)
            own.made[callee].lead = std::min(own.made[callee].lead / std::max(own_time, 1.0), 1.0);
        own.made.push_back(
            {invocation.service, std::uint32_t(own.callees.size()), own.group, own.lane.number, own.lead});
        if (caller) end_call(own, *caller, unloaded);
        if (own.is_entry) end_request(own, unloaded);
    }

    void end_call(const Progress& own, Invocation& caller, double unloaded) {
        Progress& outer = progress_.of(caller);
        const Reached end{own.at.planned + own.own_left, own.lane.at.unloaded + unloaded};
        outer.free_lanes.push_back({end, own.lane.number});
        outer.at = {std::max(outer.at.planned, end.planned), std::max(outer.at.unloaded, end.unloaded)};
        if (outer.planned) set_deadline(caller, outer);
        if (outer.made.size() + own.made.size() > kMostCalls) return;
        outer.made.insert(outer.made.end(), own.made.begin(), own.made.end());
        outer.callees.push_back(std::uint32_t(outer.made.size() - 1));
    }

    void end_request(const Progress& own, double unloaded) {
        Application& in = *own.application;
        in.unloaded += (unloaded - in.unloaded) / double(std::min(++in.completed, profiles_.history));
        if (unloaded < in.longest_unloaded && in.completed < in.longest_at + profiles_.history) return;
        in.longest = own.made;
        in.longest_unloaded = unloaded;
        in.longest_at = in.completed;
    }

    static void set_deadline(Invocation& invocation, const Progress& own) {
        invocation.deadline =
            own.arrival + to_time(std::min(own.at.planned + own.own_left, own.application->target()));
    }

    double active(Demand demand, Level level, ServiceId service) const {
        return demand.run * frequencies_.stretch(level, service) + demand.block;
    }
    double time_at(Level level, ServiceId service) const {
        const Profiles::Profile& profile = profiles_.of(service);
        return active(profile.mean, level, service) + (split_ == Split::kProportional ? 0 : profile.queue);
    }

    // A function that is called more than once gets the highest level of its calls.
    void plan(Application& in) {
        const CallGraph graph(in.longest);
        const std::vector<Level> levels =
            split_ == Split::kProportional
                ? std::vector<Level>(in.longest.size(), frequencies_.nominal)
                : graph.cheapest(options(in.longest), in.target() + kRoundingSlack);
        std::map<ServiceId, Application::Function> functions;
        for (std::size_t call = 0; call < levels.size(); ++call) {
            const ServiceId service = in.longest[call].service;
            Application::Function& function = functions[service];
            const Level level = std::max(function.level, levels[call]);
            function = {service, level, time_at(level, service), double(kEndOfTime)};
        }
        std::vector<double> times;
        for (const MadeCall& call : in.longest) times.push_back(functions[call.service].time);
        const std::vector<double> beginnings = graph.beginnings(times);
        for (std::size_t call = 0; call < levels.size(); ++call) {
            double& begins = functions[in.longest[call].service].begins;
            begins = std::min(begins, beginnings[call]);
        }
        in.functions.clear();
        for (const auto& [service, function] : functions) in.functions.push_back(function);
        in.unplanned_level = *std::max_element(levels.begin(), levels.end());
        const double to_fill = in.target() / std::max(graph.length(times), 1.0);
        in.stretch = split_ == Split::kReserving ? std::min(to_fill, 1.0) : to_fill;
        in.next_plan = (simulation_.now() / period_ + 1) * period_;
    }

    std::vector<std::vector<Option>> options(const std::vector<MadeCall>& calls) const {
        std::vector<std::vector<Option>> all;
        for (const MadeCall& call : calls) {
            std::vector<Option>& of_call = all.emplace_back();
            const double run = profiles_.of(call.service).mean.run;
            for (Level level = 0; level <= frequencies_.nominal; ++level)
                of_call.push_back(
                    {time_at(level, call.service), run * energy_at(frequencies_, level, call.service)});
        }
        return all;
    }

    void judge(const Strand& strand, ServiceId entry, bool completed) {
        if (!strand.counted()) return;
        const auto latency = double(strand.now() - strand.request->arrival - kRoundingSlack);
        const bool late = !completed || latency > application(entry).target();
        all_requests_.add(late);
        by_service_[entry].add(late);
    }

    void count_misses() {
        simulation_.programs.add_stage(
            "invoke", Layer::kMeasurement, [this](const Step& step, Builder& builder, auto& inner) {
                if (step.via != "request") return inner();
                builder.then([this](Strand& strand) { strand.push<Judged>(*this, strand.service); });
                inner();
                builder.then([this](Strand& strand) {
                    judge(strand, strand.top<Judged>().entry, true);
                    strand.pop();
                });
            });
        Measures& measures = simulation_.measures;
        const Description requests{"deadlines.miss_share",
                                   "Target miss share",
                                   "share",
                                   "The requests that ended after their latency target, or were lost.",
                                   Better::kLower,
                                   true};
        measures.metric(requests, [this] { return all_requests_.share(); });
        measures.service_metric(requests, [this](ServiceId service) { return by_service_[service].share(); });
        measures.metric(
            {"deadlines.late_call_share", "Late calls", "share",
             "The calls that returned after their own deadline, which their request may make up for.",
             Better::kLower},
            [this] { return calls_.share(); });
    }

    Simulation& simulation_;
    const Requests& requests_ = simulation_.get<Requests>();
    Profiles& profiles_;
    const Frequencies& frequencies_;
    const WorkflowPlans& plans_;
    Split split_;
    Time period_;
    bool in_force_;
    std::vector<Target> targets_;                             // by service
    std::vector<std::unique_ptr<Application>> applications_;  // likewise
    std::vector<Misses> by_service_;
    Misses all_requests_, calls_;
    ByInvocation<Progress> progress_;
};

const Registration kLeastEnergy("least_energy_deadlines", [](Simulation& simulation,
                                                             const Value& parameters) {
    const bool shared = parameters["spare_time"].text() == "shared";
    simulation.make<Deadlines>(simulation, parameters,
                               shared ? Deadlines::Split::kSharing : Deadlines::Split::kReserving);
});

const Registration kProportional("proportional_deadlines", [](Simulation& simulation,
                                                              const Value& parameters) {
    simulation.make<Deadlines>(simulation, parameters, Deadlines::Split::kProportional);
});

}  // namespace
}  // namespace tailrace
