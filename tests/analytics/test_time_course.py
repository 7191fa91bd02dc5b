import numpy as np
import polars as pl
import pytest

from analytics.time_course import cycle_of, time_course_of, trend_in_words

HOURS = np.arange(0, 49, 3.0)


def course(names="abcd", **columns):
    return time_course_of(pl.DataFrame({"sample": list(names)} | columns))


@pytest.mark.parametrize(
    ("found", "times", "title"),
    [
        (course(TIME=["30", "0", "10", "20"]), [30, 0, 10, 20], "TIME"),
        (course(timepoint=["0", "30 min", "1h", "2 hours"]), [0, 30, 60, 120], "timepoint (minutes)"),
        (course(day=["D0", "day 3", "d7", "D14"]), [0, 3, 7, 14], "day (days)"),
        (course(["WT_0h_1", "WT_1.5h_1", "WT_12h_1", "WT_2d_1"]), [0, 1.5, 12, 48], "Time (hours)"),
        (course(["ZT2", "ZT8", "liver.ZT14", "ZT20_a"]), [2, 8, 14, 20], "Time"),
        (course(["Day0", "day_2", "Day4", "Week1"]), [0, 2, 4, 7], "Time (days)"),
    ],
)
def test_times_are_found_in_the_sheet_or_the_names(found, times, title):
    assert (found.times.tolist(), found.title) == (times, title)


@pytest.mark.parametrize(
    "found",
    [
        course(["T1", "T2", "T3", "T4"]),
        course(["D1", "D2", "D3", "D4"]),
        course(["plate_1H", "plate_2H", "plate_3H", "plate_4H"]),
        course(["liver_1", "liver_2", "liver_3", "liver_4"]),
        course(age=["31", "45", "52", "60"]),
        course(time=["0", "0", "6", "6"]),
        course(time=["0", "2", None, "6"]),
        course(time=["310", "45", "520", "60"], event=["1", "0", "0", "1"]),
    ],
)
def test_other_numbers_are_not_times(found):
    assert found is None


@pytest.mark.parametrize("peak", [2, 9, 20])
def test_a_wave_gives_its_period_and_first_peak_over_a_drift(peak):
    wave = np.cos(2 * np.pi * (HOURS - peak) / 24) + HOURS / 60
    assert cycle_of(HOURS + 100, wave) == pytest.approx((24, 100 + peak), abs=0.3)


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        (HOURS, "Rises"),
        (np.exp(-HOURS / 15), "Falls"),
        (np.exp(-(((HOURS - 24) / 6) ** 2)), "Highest at 24"),
        (-1.0 * (HOURS == 9), "Lowest at 9"),
        (0 * HOURS, "Stays level"),
    ],
)
def test_a_trend_or_a_pulse_is_no_cycle(profile, words):
    assert (cycle_of(HOURS, profile), trend_in_words(HOURS, profile)) == (None, words)


@pytest.mark.parametrize("times", [HOURS, HOURS[:9]])
def test_noise_seldom_cycles(times):
    profiles = np.random.default_rng(0).normal(size=(100, len(times)))
    assert sum(cycle_of(times, profile) is not None for profile in profiles) <= 7
