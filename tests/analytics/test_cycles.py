import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import zscore

from analytics.cycles import Waves

HOURS = np.arange(0, 49, 3.0)


@pytest.mark.parametrize("peak", [2, 9, 20])
def test_a_wave_gives_its_period_and_first_peak_over_a_drift(peak):
    wave = np.cos(2 * np.pi * (HOURS - peak) / 24) + HOURS / 60
    assert Waves.over(HOURS + 100).cycle_of(wave) == pytest.approx((24, 100 + peak), abs=0.3)


@pytest.mark.parametrize(
    "profile", [HOURS, np.exp(-HOURS / 15), np.exp(-(((HOURS - 24) / 6) ** 2)), -1.0 * (HOURS == 9), 0 * HOURS]
)
def test_a_trend_or_a_pulse_is_no_cycle(profile):
    assert Waves.over(HOURS).cycle_of(profile) is None


def test_a_wave_that_rests_on_one_time_is_no_cycle():
    profile = np.array([-4, 7, 11, 6, 1, -5, -1, -2, -4, 8, -1, -5, -7, -1, 0, 0, -4.0])
    assert Waves.over(HOURS).cycle_of(profile) is None


@pytest.mark.parametrize("times", [HOURS[:7], np.array([0, 0.5, 1, 2, 4, 8, 12, 24, 48])])
def test_few_or_uneven_times_cannot_show_a_cycle(times):
    assert Waves.over(times) is None


@pytest.mark.parametrize("times", [HOURS, HOURS[:9]])
def test_noise_seldom_cycles(times):
    profiles, waves = np.random.default_rng(0).normal(size=(500, len(times))), Waves.over(times)
    assert sum(waves.cycle_of(profile) is not None for profile in profiles) <= 0.03 * len(profiles)


def tables_that_cycle(make):
    """Of twenty, each cut into 16 clusters."""
    waves, found = Waves.over(HOURS), 0
    for seed in range(20):
        genes = zscore(make(np.random.default_rng(seed)), axis=1)
        labels = fcluster(linkage(genes, "ward"), 16, "maxclust")
        found += any(waves.cycle_among(genes[labels == it].mean(axis=0), 16, genes) for it in range(1, 17))
    return found


def trends(random):
    return random.normal(size=(400, len(HOURS))) + random.normal(size=(400, 1)) * HOURS / 30


def test_clusters_of_trends_and_noise_or_of_drifting_genes_seldom_cycle():
    assert tables_that_cycle(trends) <= 1
    assert tables_that_cycle(lambda random: random.normal(size=(400, len(HOURS))).cumsum(axis=1)) <= 1


def test_a_tenth_of_the_genes_cycling_among_trends_is_found():
    def with_cycles(random):
        return trends(random) + 2 * np.cos(2 * np.pi * HOURS / 24) * (np.arange(400) < 40)[:, None]

    assert tables_that_cycle(with_cycles) == 20
