// When a sandbox asks to be overclocked, and the replicas that make up for a refusal.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/overclocks.hpp"
#include "platform/scale_out.hpp"
#include "platform/tail_limits.hpp"

namespace tailrace {
namespace {

using Vm = Overclocks::Vm;

enum class Metric { kNone, kTail, kUtilization, kQueue };

struct Rule {
    struct Hours {
        Time at, lasts;
    };

    Metric metric;
    double start, stop;
    std::vector<Hours> schedule;
};

Rule rule_of(const Value& group, const Value& parameters) {
    const auto given = [&](const std::string& key) -> const Value& {
        const Value &usual = parameters[key], &own = group["overclock_" + key];
        return own.is_null() ? usual : own;
    };
    const std::string& trigger = given("trigger").text();
    Rule rule{trigger == "tail"          ? Metric::kTail
              : trigger == "utilization" ? Metric::kUtilization
              : trigger == "queue"       ? Metric::kQueue
                                         : Metric::kNone,
              given("start").number(),
              given("stop").number(),
              {}};
    for (const Value& each : group["overclock_schedule"].list())
        rule.schedule.push_back({each["at"].integer(), each["lasts"].integer()});
    return group.has("threads") ? Rule{} : rule;
}

// The trigger looks only at the sandboxes that have worked within a window, ask, or have a schedule.
class Trigger {
public:
    Trigger(Simulation& simulation, const Value& parameters)
        : simulation_(simulation),
          overclocks_(simulation.provide<Overclocks>(simulation, parameters)),
          periods_(std::size_t(parameters["window"].integer() / overclocks_.period)),
          percentile_(parameters["percentile"].number()),
          per_service_(parameters["scope"].text() == "service"),
          keep_for_(parameters["keep_replicas_for"].integer()),
          rules_(simulation.get<Services>().column(
              [&](const Value& group) { return rule_of(group, parameters); })),
          starts_(simulation, thresholds(&Rule::start), overclocks_.period, parameters["window"].integer()),
          stops_(simulation, thresholds(&Rule::stop), overclocks_.period, parameters["window"].integer()),
          services_(rules_.size()),
          scale_outs_(simulation, {"overclock.scale_outs", "Replicas in place of overclocking", "",
                                   "Replicas that were added because overclocking was refused or ran low."}) {
        const Frequencies& frequencies = simulation.get<Frequencies>();
        gain_ = frequencies.hertz(overclocks_.top) / frequencies.hertz(overclocks_.turbo) - 1;
        simulation.get<Sandboxes>().on_new([this](Sandbox& sandbox) { begin(overclocks_.of(sandbox)); });
        simulation.get<Instances>().on_stop([this](const Instance& instance) {
            services_[instance.service].running -= std::exchange(watched_[instance.slot].running, false);
        });
        overclocks_.on_busy([this](Vm& vm, int) { watch(vm); });
        simulation.when_installed([this] { scale_out_ = simulation_.find<ScaleOut>(); });
    }

private:
    struct Watched {
        std::vector<double> samples;  // of its metric, for the periods of one window
        Wide busy_area = 0;
        std::size_t idle_periods = 0;
        double reading = 0;
        bool listed = false, running = false, high = false;
    };
    struct OfService {
        std::int64_t running = 0;
        // Of the present period.
        Time period = -1;
        double readings = 0;
        std::int64_t refused = 0;
        bool busy = false, high = false, tail_high = false, tail_low = false, tail_unknown = false;
        // Replicas for refusals count until its sandboxes ask anew, after those have had their time.
        Time last_asked = -kEndOfTime, last_added = -kEndOfTime;
        std::int64_t added = 0;
    };

    std::vector<double> thresholds(double Rule::* which) const {
        std::vector<double> values;
        for (const Rule& rule : rules_) values.push_back(rule.*which);
        return values;
    }

    void begin(Vm& vm) {
        if (vm.sandbox->slot >= watched_.size()) watched_.resize(vm.sandbox->slot + 1);
        Watched& own = watched_[vm.sandbox->slot];
        own.samples.assign(periods_, 0);
        own.busy_area = vm.busy.area(simulation_.now());
        own.high = false;
        const Rule& rule = rules_[vm.sandbox->service];
        if (rule.metric != Metric::kNone || !rule.schedule.empty()) overclocks_.let_ask(vm);
        watch(vm);
    }

    void watch(Vm& vm) {
        Watched& own = watched_[vm.sandbox->slot];
        own.idle_periods = 0;
        if (own.listed || !vm.may_ask) return;
        own.listed = true;
        listed_.push_back(&vm);
        if (!timer_.armed()) arm();
    }

    void arm() {
        simulation_.kernel.timers.arm(timer_,
                                      (simulation_.now() / overclocks_.period + 1) * overclocks_.period);
    }

    void tick() {
        for (Vm* vm : listed_) {
            if (vm->sandbox->running()) measure(*vm);
        }
        for (Vm* vm : listed_) {
            if (vm->sandbox->running()) ask(*vm);
        }
        overclocks_.decide();
        if (scale_out_) make_up_for_refusals();
        std::erase_if(listed_, [this](const Vm* vm) {
            Watched& own = watched_[vm->sandbox->slot];
            const bool at_rest =
                own.idle_periods > periods_ && !vm->asks && rules_[vm->sandbox->service].schedule.empty();
            return !(own.listed = vm->sandbox->alive() && !at_rest);
        });
        if (!listed_.empty() && !timer_.armed()) arm();
    }

    void measure(Vm& vm) {
        const Time now = simulation_.now();
        const ServiceId id = vm.sandbox->service;
        Watched& own = watched_[vm.sandbox->slot];
        OfService& service = services_[id];
        service.running += !std::exchange(own.running, true);
        if (std::exchange(service.period, now) != now) begin_period(id);
        const Wide area = vm.busy.area(now);
        vm.busy_lately = double(area - std::exchange(own.busy_area, area)) / double(overclocks_.period);
        own.idle_periods = vm.sandbox->calls() > 0 ? 0 : own.idle_periods + 1;
        service.busy |= vm.sandbox->calls() > 0;
        const double waiting = std::max(double(vm.sandbox->calls() - vm.busy.level()), 0.0);
        own.samples[std::size_t(now / overclocks_.period) % periods_] =
            rules_[id].metric == Metric::kQueue ? waiting : vm.busy_lately;
        own.reading =
            std::accumulate(own.samples.begin(), own.samples.end(), 0.0) / double(periods_ * vm.cores);
        service.readings += own.reading;
    }

    void begin_period(ServiceId id) {
        OfService& service = services_[id];
        service.readings = 0;
        service.refused = 0;
        service.busy = false;
        if (rules_[id].metric != Metric::kTail) return;
        const TailCount high = starts_.count(id);
        service.tail_high = high.above(percentile_);
        service.tail_low = !stops_.count(id).above(percentile_);
        service.tail_unknown = high.calls == 0;
    }

    void ask(Vm& vm) {
        const Rule& rule = rules_[vm.sandbox->service];
        OfService& service = services_[vm.sandbox->service];
        Watched& own = watched_[vm.sandbox->slot];
        bool& high = per_service_ || rule.metric == Metric::kTail ? service.high : own.high;
        if (rule.metric == Metric::kTail) {
            if (!service.tail_unknown || !service.busy)
                high = service.tail_high || (high && !service.tail_low);
        } else if (rule.metric != Metric::kNone) {
            const double reading = per_service_ ? service.readings / double(service.running) : own.reading;
            high = reading > (high ? rule.stop : rule.start);
        }
        const Time day = overclocks_.calendar.day, time_of_day = simulation_.now() % day;
        const bool scheduled = std::ranges::any_of(rule.schedule, [=](const Rule::Hours& hours) {
            return (time_of_day - hours.at + day) % day < hours.lasts;
        });
        overclocks_.set_asking(vm, high || scheduled, scheduled);
    }

    // As many replicas as give the speed that was refused. Those that the autoscaler is starting will do, and
    // those that were added call for no more if they are refused in turn.
    void make_up_for_refusals() {
        const Time now = simulation_.now();
        for (const Vm* vm : listed_) {
            if (!vm->asks) continue;
            const ServiceId id = vm->sandbox->service;
            OfService& service = services_[id];
            const bool anew = std::exchange(service.last_asked, now) < now - overclocks_.period;
            if (anew && now >= service.last_added + keep_for_) service.added = 0;
            if (overclocks_.overclocked(*vm) && !overclocks_.running_out(*vm)) continue;
            if (service.refused++ == 0) refused_.push_back(id);
        }
        for (const ServiceId id : refused_) {
            OfService& service = services_[id];
            const auto needed = std::int64_t(std::ceil(double(service.refused - service.added) * gain_));
            if (service.added >= needed) continue;
            service.last_added = now;
            if (scale_out_->growing(id)) service.added = needed;
            for (; service.added < needed && scale_out_->add(id, keep_for_); ++service.added)
                scale_outs_.add(simulation_.window);
        }
        refused_.clear();
    }

    Simulation& simulation_;
    Overclocks& overclocks_;
    ScaleOut* scale_out_ = nullptr;
    const std::size_t periods_;
    const double percentile_;
    const bool per_service_;
    const Time keep_for_;
    const std::vector<Rule> rules_;  // by service
    TailWindow starts_, stops_;
    double gain_;  // of the top level over turbo
    std::vector<OfService> services_;
    std::vector<Watched> watched_;  // by slot
    std::vector<Vm*> listed_;
    std::vector<ServiceId> refused_;
    Tally scale_outs_;
    CallbackTimer timer_{[this] { tick(); }, Timer::Kind::kDaemon};
};

const Registration kRegistration("overclocking", [](Simulation& simulation, const Value& parameters) {
    simulation.make<Trigger>(simulation, parameters);
});

}  // namespace
}  // namespace tailrace
