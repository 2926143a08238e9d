import pytest

from qsim.cli import parsers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2..5", [2, 3, 4, 5]),
        ("3..1", [3, 2, 1]),
        ("0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("1, 4..10:5", [1, 4, 9]),
        ("fifo,lifo", ["fifo", "lifo"]),
        ("{tri: [1, 2, 3]},90 s", [{"tri": [1, 2, 3]}, "90 s"]),
    ],
)
def test_values_are_lists_and_ranges(text, expected):
    assert parsers.values(text) == expected


def test_a_share_may_be_a_percentage():
    assert [parsers.share(text) for text in ("0.999", "99.9%", "99.9 %")] == [0.999] * 3
