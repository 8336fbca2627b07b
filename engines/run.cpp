#include "run.hpp"

#include "hardware/background_meters.hpp"
#include "hardware/core_map.hpp"
#include "hardware/machine.hpp"
#include "hardware/spinning.hpp"
#include "hardware/topology.hpp"
#include "workload/arrivals.hpp"
#include "workload/background.hpp"
#include "workload/calls.hpp"
#include "workload/chosen.hpp"
#include "workload/delays.hpp"
#include "workload/recording.hpp"
#include "workload/scripted.hpp"

namespace tailrace {

Value run(const Value& input, std::uint64_t seed, const NextBatch& trace, Requests::Progress progress) {
    const Value& workload = input["workload"];
    Simulation simulation(seed);
    const Services& services = simulation.provide<Services>(workload["services"], simulation.seed);
    Requests& requests = simulation.provide<Requests>(simulation, workload["extent"], std::move(progress));
    Calls& calls = simulation.get<Calls>();
    ChosenRequests* chosen =
        input.has("record") ? &simulation.provide<ChosenRequests>(simulation, input["record"]) : nullptr;
    simulation.provide<Spinning, SpinningOnCores>(simulation.provide<Machine>(simulation, input["machine"]));
    simulation.provide<Topology>(input["machine"]);
    for (const Value& mechanism : input["mechanisms"].list()) {
        simulation.install(mechanism["name"].text(), mechanism["parameters"]);
    }
    declare_background_meters(simulation);
    simulation.finish_installing();
    declare_core_map(simulation);
    if (trace) build_recorded_programs(simulation);
    build_scripted_programs(simulation);
    const std::function<void()> start_background = build_background(simulation);
    requests.start();

    bool stopped_early = false;
    try {
        start_background();
        if (trace) {
            requests.expect_end_by(workload["trace_span"].integer());
            offer_trace(simulation, trace);
        } else {
            offer_synthetic(simulation, workload["arrivals"], workload["mix"]);
        }
        requests.drain();
    } catch (const TooMuchInFlight&) {
        stopped_early = true;
        requests.abandon();
    } catch (const AllRecorded&) {
        requests.abandon();
    }
    if (const auto key = input.unread_key()) throw std::logic_error("the engine did not read " + *key);

    Value::Map result = simulation.measures.result(services.size());
    result.emplace_back("latencies", requests.latencies());
    result.emplace_back("latencies_over_time", requests.latencies_over_time());
    result.emplace_back("delays", simulation.get<Delays>().result());
    result.emplace_back("own_causes", simulation.get<Delays>().own_causes());
    result.emplace_back("service_names", services.names());
    result.emplace_back("service_latencies", calls.latencies());
    result.emplace_back("stopped_early", stopped_early);
    result.emplace_back("events", simulation.kernel.timers.fired() + requests.arrived());
    if (chosen) result.emplace_back("recorded", chosen->result());
    return result;
}

}  // namespace tailrace
