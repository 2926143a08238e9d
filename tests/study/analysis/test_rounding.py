from math import nan

import pytest

from qsim.study.analysis.rounding import format_number, rounded


@pytest.mark.parametrize(
    ("mean", "half_width", "written"),
    [
        (3.14159, 0.042, ("3.14", "±0.04")),
        (3.14159, 0.0123, ("3.142", "±0.012")),
        (12345.6, 420, ("12,300", "±400")),
        (9.996, 0.05, ("10.00", "±0.05")),
        (-0.001, 0.5, ("0.0", "±0.5")),
        (1.2345e-9, 4e-11, ("1.23e-09", "±4e-11")),
        (2.5, 1e-16, ("2.5", "")),
        (2.718281, nan, ("2.718", "")),
        (nan, nan, ("-", "")),
    ],
)
def test_a_mean_ends_at_the_digit_that_its_half_width_supports(mean, half_width, written):
    assert rounded(mean, half_width) == written


def test_a_share_is_a_percentage():
    assert rounded(0.83371, 0.004, percent=True) == ("83.4%", "±0.4")


def test_a_percentile_claims_no_more_digits_than_its_histogram_has():
    assert rounded(306.217, 0.01, percentile=True) == ("306", "±1")


@pytest.mark.parametrize(
    ("value", "written"), [(1234567, "1,234,567"), (0.5, "0.5"), (3e-9, "3e-09"), (2e15, "2e+15")]
)
def test_a_plain_number_keeps_its_whole_part_unless_it_is_vast(value, written):
    assert format_number(value) == written
