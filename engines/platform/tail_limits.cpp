#include "platform/tail_limits.hpp"

#include <algorithm>

namespace tailrace {

struct TailLimits::Timed final : Frame {
    Timed(TailLimits& of, const Strand& strand, Time own)
        : limits(of), since(strand.now()), own_before(own), service(strand.service) {}
    void unwind(Strand& strand) override { limits.end(strand, *this, false); }

    TailLimits& limits;
    Time since, own_before;
    ServiceId service;
};

TailLimits::TailLimits(Simulation& simulation)
    : delays_(simulation.get<Delays>()), services_(simulation.get<Services>().column([](const Value& group) {
          return Watched{group["tail_limit"]["time"].integer(), group["tail_limit"]["multiple"].number()};
      })) {
    simulation.programs.add_stage(
        "invoke", Layer::kGate, [this](const Step& step, Builder& builder, auto& inner) {
            if (step.via == "background") return inner();
            builder.then([this](Strand& strand) {
                const Time own = services_[strand.service].limit ? 0 : delays_.own_time(strand.ledger());
                strand.push<Timed>(*this, strand, own);
            });
            inner();
            builder.then([this](Strand& strand) {
                end(strand, strand.top<Timed>(), true);
                strand.pop();
            });
        });
    const Description missed{"tail_limit.miss_share", "Calls over their limit", "share",
                             "Calls that took longer than their service's tail limit, or were cut short.",
                             Better::kLower};
    simulation.measures.service_metric(
        missed, [this](ServiceId id) { return Amount(services_[id].misses, services_[id].calls); });
    simulation.measures.metric(missed, [this] {
        double misses = 0, calls = 0;
        for (const Watched& each : services_) misses += each.misses, calls += each.calls;
        return Amount(misses, calls);
    });
}

void TailLimits::end(Strand& strand, const Timed& timed, bool answered) {
    Watched& service = services_[timed.service];
    const double limit =
        service.limit ? double(service.limit)
                      : service.multiple *
                            double(std::max<Time>(delays_.own_time(strand.ledger()) - timed.own_before, 1));
    const double share = double(strand.now() - timed.since) / limit;
    if (strand.counted()) {
        ++service.calls;
        service.misses += share > 1 || !answered;
    }
    for (const Observer& observer : observers_) observer(timed.service, share);
}

TailWindow::TailWindow(Simulation& simulation, std::vector<double> thresholds, Time period, Time window)
    : simulation_(simulation),
      period_(period),
      periods_(window / period),
      rings_(simulation.get<Services>().size()) {
    simulation.get<TailLimits>().on_call([this, thresholds](ServiceId service, double share) {
        std::vector<Period>& ring = rings_[service];
        if (ring.empty()) ring.resize(std::size_t(periods_) + 1);
        const Time number = simulation_.now() / period_;
        Period& latest = ring[std::size_t(number) % ring.size()];
        if (latest.number != number) latest = {number, {}};
        latest.count.add(share > thresholds[service]);
    });
}

TailCount TailWindow::count(ServiceId service) const {
    const Time present = simulation_.now() / period_;
    TailCount total;
    for (const auto& [number, count] : rings_[service]) {
        if (number == present || number < present - periods_) continue;
        total.calls += count.calls;
        total.over += count.over;
    }
    return total;
}

}  // namespace tailrace
