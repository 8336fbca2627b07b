"""Each distribution and arrival process against its own formula."""

import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats
from simulation.documents import compute, one_service, poisson, wait
from simulation.support import cell, run_result

DRAWS = 100_000
SIGMA = math.sqrt(math.log(5))


def through_percentiles(seconds):
    """p50 is 1 s and p90 is 2 s, so the survival falls fivefold each second; the maximum is 4 s."""
    return np.where(seconds >= 4, 1, 1 - np.where(seconds < 1, 0.5**seconds, 0.5 * 0.2 ** (seconds - 1)))


LAWS = {
    "exponential": ("2 s", stats.expon(scale=2).cdf),
    "lognormal": ({"mean": "1 s", "cv": 2}, stats.lognorm(SIGMA, scale=math.exp(-(SIGMA**2) / 2)).cdf),
    "uniform": (["1 s", "3 s"], stats.uniform(1, 2).cdf),
    "pareto": ({"mean": "3 s", "shape": 1.5}, stats.pareto(1.5).cdf),
    "bimodal": (
        {"low": "1 s", "high": "9 s", "high_share": "10%"},
        stats.rv_discrete(values=([1, 9], [0.9, 0.1])).cdf,
    ),
    "empirical": (["7 s", "1 s", "1 s", "2 s"], stats.rv_discrete(values=([1, 2, 7], [0.5, 0.25, 0.25])).cdf),
    "percentiles": ({"p50": "1 s", "p90": "2 s", "max": "4 s"}, through_percentiles),
}


@pytest.mark.parametrize("kind", LAWS)
def test_a_distribution_follows_its_distribution_function(kind):
    form, cdf = LAWS[kind]
    latencies = run_result(poisson([{"wait": {kind: form}}], 1, DRAWS)).latencies
    expected = cdf(latencies.high_ns / 1e9)
    # Kolmogorov's bound for one false alarm in a thousand.
    assert np.abs(latencies.count.cumsum() / DRAWS - expected).max() < 1.95 / math.sqrt(DRAWS)


def test_steps_rounds_and_calls_all_draw_independently():
    """So eight exponentials add up to an Erlang."""
    step = {"wait": {"exponential": "1 s"}}
    twice = [{"repeat": {"times": 2, "steps": [step]}}]
    steps = [step, step, {"call": "other"}, {"call": "other"}, {"repeat": {"times": 2, "steps": twice}}]
    latencies = run_result(poisson(steps, 1, DRAWS // 4, other=[step])).latencies
    distance = latencies.count.cumsum() / (DRAWS // 4) - stats.erlang(8).cdf(latencies.high_ns / 1e9)
    assert np.abs(distance).max() < 1.95 / math.sqrt(DRAWS // 4)


def test_the_mix_and_zipf_give_each_copy_its_share():
    copies = {"steps": [], "copies": 3, "zipf": 1}
    document = poisson([{"call": "f"}], 1, DRAWS, f=copies, never=[])
    services = cell(document, workload__mix={"api": 1, "f": 3}).services
    shares = {name: each["calls"] / DRAWS for name, each in services.items() if each["calls"]}
    assert shares == approx({"api": 1 / 4, "f#1": 6 / 11, "f#2": 3 / 11, "f#3": 2 / 11}, abs=0.006)


def counts(arrivals, seconds, **overrides):
    """Arrivals in each step of the time series, and the step in seconds."""
    document = one_service([compute(1e-6)], requests=None)
    run = run_result(document, workload__arrivals=arrivals, workload__duration=f"{seconds} s", **overrides)
    (busy,) = [each.values for each in run.series if each.description.name == "utilization.cpu"]
    return 16 * busy[:-1] * run.step_ns / 1000, run.step_ns / 1e9


def test_poisson_counts_have_a_variance_like_their_mean():
    found, step = counts({"process": "poisson", "rate": "500/s"}, 240)
    assert found.mean() == approx(500 * step, rel=0.012)
    assert found.var() == approx(500 * step, rel=0.3)


def test_constant_arrivals_keep_a_rate_that_is_no_whole_number_of_nanoseconds():
    document = one_service([], rate="300000000/s", requests=3001)
    assert run_result(document).window_ns == 10_000


def test_poisson_arrivals_keep_a_rate_above_one_a_nanosecond():
    assert run_result(poisson([], 4e9, DRAWS)).window_ns == approx(DRAWS / 4, rel=0.012)


def test_diurnal_arrivals_follow_their_sine():
    arrivals = {"process": "diurnal", "rate": "1000/s", "period": "100 s", "amplitude": "80%"}
    found, step = counts(arrivals, 240)
    expected = 1000 * step * (1 + 0.8 * np.sin(2 * np.pi * (np.arange(len(found)) + 0.5) * step / 100))
    assert ((found - expected) ** 2 / expected).mean() == approx(1, abs=0.35)


def test_bursty_counts_have_the_mean_and_variance_of_a_modulated_process():
    rate, factor, share, length = 1000, 9, 0.25, 0.1
    form = {"burst_factor": factor, "burst_share": share, "burst_length": f"{length} s"}
    found, step = counts({"process": "bursty", "rate": f"{rate}/s"} | form, 480)
    jump = rate / (1 - share + share * factor) * (factor - 1)
    memory = length * (1 - share)
    extra = 2 * share * (1 - share) * jump**2 * memory * (step - memory * (1 - math.exp(-step / memory)))
    assert found.mean() == approx(rate * step, rel=0.08)
    assert found.var() == approx(rate * step + extra, rel=0.35)


def test_a_closed_loop_waits_for_each_reply_and_load_scales_its_clients():
    arrivals = {"process": "closed_loop", "clients": 2, "think": "1 s"}
    document = one_service([wait(3)], requests=None)
    metrics = cell(document, workload={"arrivals": arrivals, "load": 1.5, "duration": "10 s"}).metrics
    assert (metrics["requests.completed"], metrics["duration_s"]) == (9, 11)  # at 1, 5 and 9 s


def test_a_closed_loop_that_queues_may_warm_up_for_longer_than_it_would_run_unqueued():
    arrivals = {"process": "closed_loop", "clients": 10}
    document = one_service([compute(1)], requests=100)
    metrics = cell(document, hardware__cores=1, workload={"arrivals": arrivals, "warmup": "51 s"}).metrics
    assert (metrics["requests.completed"], metrics["latency.mean_s"]) == (40, 10)


def staggered(arrivals, copies, seconds):
    """As `counts`, over so many services."""
    return counts(arrivals | {"peaks": "staggered"}, seconds, workload__services__api__copies=copies)


@pytest.mark.parametrize(
    ("form", "spread"),
    [
        ({"process": "diurnal", "period": "60 s", "amplitude": "80%"}, 0.8 / math.sqrt(2)),
        ({"process": "bursty", "burst_length": "15 s", "burst_timing": "regular"}, 8 * math.sqrt(3) / 12),
    ],
)
def test_staggered_peaks_keep_their_shape_in_one_service_and_cancel_over_many(form, spread):
    bursts = {"burst_factor": 9, "burst_share": "25%"} if form["process"] == "bursty" else {}
    (one, step), (many, _) = (
        staggered(form | bursts | {"rate": "300/s"}, copies, 240) for copies in (1, 400)
    )
    assert [one.mean(), many.mean()] == approx([300 * step] * 2, rel=0.02)
    assert one.std() / one.mean() == approx(spread, rel=0.05)
    assert many.std() / many.mean() < spread / 4


def test_staggered_random_bursts_of_n_services_have_an_nth_of_the_extra_variance():
    rate, factor, share, length = 300, 9, 0.25, 0.5
    form = {"burst_factor": factor, "burst_share": share, "burst_length": f"{length} s"}
    found, step = staggered({"process": "bursty", "rate": f"{rate}/s"} | form, 4, 480)
    jump = rate / (1 - share + share * factor) * (factor - 1)
    memory = length * (1 - share)
    extra = 2 * share * (1 - share) * jump**2 * memory * (step - memory * (1 - math.exp(-step / memory)))
    assert found.mean() == approx(rate * step, rel=0.08)
    assert found.var() == approx(rate * step + extra / 4, rel=0.3)
