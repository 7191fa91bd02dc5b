import numpy as np
import pytest

from analytics import InputError, single_test
from analytics.compare.typed import typed_numbers

DIRECTIONS = ("two_sided", "less", "greater")
FIRST, SECOND = np.random.default_rng(0).normal([[10], [9]], [[1], [3]], (2, 12))
# Each gives the statistic, p and the interval. A population of 241 makes 60 worth 60 × 240 / 181.
IN_R = """
x <- tables$x[, 1]; y <- tables$x[, 2]
for (side in c("two.sided", "less", "greater")) {
  told <- function(name, test) give(c(abs(test$statistic), test$p.value, test$conf.int), name, side)
  share <- function(count, size) {
    test <- suppressWarnings(prop.test(count, size, 0.2, side, 0.9, correct = FALSE))
    test$statistic <- sqrt(test$statistic); test
  }
  told("welch", t.test(x, y[1:7], side, conf.level = 0.9))
  told("student", t.test(x, y[1:7], side, var.equal = TRUE, conf.level = 0.9))
  told("paired", t.test(x, y, side, paired = TRUE, conf.level = 0.9))
  told("level", t.test(c(1, 2, 3), c(0, 4), side, conf.level = 0.9))
  told("share", share(18, 60))
  told("none", share(0, 60))
  told("finite", share(18 * 240 / 181, 60 * 240 / 181))
  told("few", t.test(x, alternative = side, mu = 9.5, conf.level = 0.9))
  for (count in c(0, 3, 8)) {
    test <- binom.test(count, 8, 0.1, side, 0.9)
    # Its own two-sided p adds up the less likely counts, and can disagree with its interval.
    if (side == "two.sided") test$p.value <- min(1, 2 * pbinom(count, 8, 0.1), 2 * pbinom(count - 1, 8, 0.1, FALSE))
    told(paste("rare", count), test)
  }
  z <- (mean(x) - 9.5) / (2 / sqrt(12))
  p <- switch(side, two.sided = 2 * pnorm(-abs(z)), less = pnorm(z), greater = pnorm(-z))
  ends <- qnorm(switch(side, two.sided = c(0.05, 0.95), less = c(0, 0.9), greater = c(0.1, 1)), mean(x), 2 / sqrt(12))
  give(c(abs(z), p, ends), "z", side); give(c(abs(z), p, ends), "summary", side)
}
"""
CASES = {
    "welch": ("t", {"first": FIRST, "second": SECOND[:7]}),
    "student": ("t", {"first": FIRST, "second": SECOND[:7], "test": "student"}),
    "paired": ("t", {"first": [*FIRST, None], "second": [*SECOND, 1], "test": "paired"}),
    "level": ("t", {"first": "1 2 3", "second": "0 4"}),
    "share": ("proportion", {"count": 18, "size": 60, "proportion": 0.2}),
    "none": ("proportion", {"count": 0, "size": 60, "proportion": 0.2}),
    "finite": ("proportion", {"count": 18, "size": 60, "proportion": 0.2, "population": 241}),
    "z": ("z", {"values": FIRST, "mean": 9.5, "sd": 2}),
    "summary": ("z", {"sample_mean": FIRST.mean(), "size": 12, "mean": 9.5, "sd": 2}),
    "few": ("z", {"values": FIRST, "mean": 9.5}),
} | {f"rare {count}": ("proportion", {"count": count, "size": 8, "proportion": 0.1}) for count in (0, 3, 8)}


@pytest.fixture(scope="module")
def from_r(run_r):
    return run_r(IN_R, {"x": np.column_stack([FIRST, SECOND])})


@pytest.mark.parametrize("direction", DIRECTIONS)
@pytest.mark.parametrize("case", CASES)
def test_each_test_gives_the_answer_of_r(from_r, case, direction):
    name, options = CASES[case]
    found = single_test(name, **options, alternative=direction, confidence=0.9)
    statistic, p, *ends = from_r[f"{case} {direction.replace('_', '.')}"][:, 0]
    ends = [None if direction == open_to else end for end, open_to in zip(ends, DIRECTIONS[1:], strict=True)]
    assert [abs(found["statistic"]), found["p"], *found["interval"]] == pytest.approx([statistic, p, *ends])


def test_the_sentence_gives_the_interval_and_does_not_take_no_evidence_for_no_difference():
    options = {"count": 18, "size": 60, "proportion": 0.2}
    assert single_test("proportion", **options)["sentence"] == (
        "18 of 60 is a proportion of 0.3 (95% interval: 0.199 to 0.4251). At the 5% level, this is not enough to show "
        "that the true proportion differs from 0.2 (z = 1.936, p = 0.0528)."
    )
    assert (
        "evidence that the true proportion is higher"
        in single_test("proportion", **options, alternative="greater")["sentence"]
    )


@pytest.mark.parametrize(
    "text", ["1.5 2 -3", "1.5, 2, −3", "1.5,2,-3", "1,5; 2; -3", "Weight (g)\r\n1,5\r\n2\r\n-3\r\n", "1.5\t2\n-3e0,"]
)
def test_numbers_are_read_as_people_type_them(text):
    assert typed_numbers(text, "Values", []).tolist() == [1.5, 2, -3]


def test_an_empty_cell_of_a_pasted_column_keeps_the_pairs_in_step():
    found = single_test("t", first="5\n\n7\n9", second="4\n100\n5\n6", test="paired")
    assert (found["estimate"], found["notes"]) == (2, ["Pairs: left out 1 as missing."])


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("z", {"values": "1,200 1,300", "mean": 0}, "decimals or thousands"),
        ("z", {"values": "1 two 3", "mean": 0}, '"two" is not a number'),
        ("z", {"values": "1 1e999", "mean": 0}, "beyond"),
        ("z", {"values": "0.1 0.1 0.1", "mean": 0}, "all the same"),
        ("z", {"values": ",", "mean": 0}, "at least 2"),
        ("z", {"values": "1 " * 10_001, "mean": 0}, "at most 10,000"),
        ("z", {"values": "1 2"}, r"\(mean\) must be given"),
        ("z", {"sample_mean": 1, "size": 9, "mean": 0}, "standard deviation"),
        ("t", {"first": "0.1 0.1 0.1", "second": "0.7 0.7 0.7"}, "do not vary"),
        ("t", {"first": "1 2", "second": "1 2 3", "test": "paired"}, "do not pair up"),
        ("t", {"first": "1.1 2.1 3.1", "second": "1 2 3", "test": "paired"}, "all the same"),
        ("proportion", {"count": 5, "size": 4, "proportion": 0.5}, "larger than the sample"),
        ("proportion", {"count": 1, "size": 4, "proportion": 25}, "less than 1"),
        ("proportion", {"count": 1, "size": 4, "proportion": 0.5, "population": 4}, "whole population"),
        ("anova", {}, "Choose from z, t, proportion"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_its_cause(name, options, words):
    with pytest.raises(InputError, match=words):
        single_test(name, **options)
