import polars as pl
import pytest

from analytics.time_course import time_course_of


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
        (course(["8wk_0h", "8wk_2h", "8wk_4h", "8wk_8h"]), [0, 2, 4, 8], "Time (hours)"),
        (course(CT=["2", "8", "14", "20"], status=["fed", "fed", "fasted", "fasted"]), [2, 8, 14, 20], "CT"),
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
        course(time=["310", "45", "520", "60"], status=["2", "1", "1", "2"]),
        course(Ct=["21.3", "24.1", "19.8", "30.2"]),
        course(hour=["0", "30 min", "1", "2"]),
        course(["WT_0_5h", "WT_1h", "WT_2h", "WT_4h"]),
        course(["0,5h", "1h", "2h", "4h"]),
        course(["day1_6h", "day2_18h", "day3_6h", "day4_18h"]),
    ],
)
def test_other_numbers_are_not_times(found):
    assert found is None
