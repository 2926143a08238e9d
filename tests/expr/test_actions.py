"""Worked examples of every statement."""

import pytest

import qsim as q
from tests.expr.shop import after, shop

EXAMPLES = {
    "r = 2; r += size; r *= 4; r -= 2; r /= 3": 6,
    "size += 1\nr = size": 4,
    "job.fresh = 5; r = fresh + job.fresh": 10,
    "priority = 4; kind = 'rush'; r = priority + (kind == 'rush')": 5,
    "urgent = size > 5; r = 1 + urgent + (urgent == 'false')": 2,
    "mode = 'night' if size else 'day'; r = mode == 'night'": 1,
    "slots[size - 2] += 5; price[colour] *= 2; r = slots[1] + price['red']": 30,
    "book[size - 1][size - 1] = 0; r = sum(book)": 15,
    "if size > 5: r = 1\nelif size > 2: r = 2\nelif size > 1: r = 3\nelse: r = 4": 2,
    "if zero: r = 1; r = 2\nr += 5": 5,
    "if zero: r = 1; else: r = 2": 2,
    "if size:\n    if zero:\n        r = 1\nelse:\n    r = 2\nr += 10": 10,
    "if size:\n\tif zero: r = 1\n\telse: r = 2  # a remark\n\n\tr += 10": 12,
    "r = (1 +\n  size)": 4,
    "for i in range(4): r += i": 6,
    "for i in range(1, size + 1): r = 10 * r + i": 123,
    "for i in range(size, 0, -1): r = 10 * r + i": 321,
    "for i in range(size * 0.1 * 10): r += 1": 3,
    "for i in range(stock): stock -= 1; r += 1": 60,
    "for x in slots: r += x": 35,
    "for x in [1, size]: size = 0; r += x": 4,
    "for key in price: r += price[key] * (key == 'blue')": 7,
    "for row in book:\n  for x in row: r = 10 * r + x": 123456,
    "for x in book[size - 1]: size = 1; r += x": 15,
    "for i in range(9):\n  if slots[i] < 10: break\n  r += 1": 2,
    "for i in range(3):\n  for j in range(3):\n    if j > i: break\n    r += 1\n  r += 10": 36,
}


@pytest.mark.parametrize(("actions", "expected"), EXAMPLES.items())
def test_actions_do_what_they_would_in_python(actions, expected):
    assert after(actions)["r.now"] == expected


def test_actions_may_be_a_list_of_lines():
    assert after(["if zero: r = 1", "else:", "  r = 2", "r *= 5"])["r.now"] == 10


def test_the_key_of_an_entry_is_drawn_once():
    study = after("for i in range(300): slots[integer(0, 2)] += 1\nr = sum(slots)")
    assert study["r.now"] == 335


def test_a_long_list_is_summed_and_searched():
    variables = {"long": list(range(1000))}
    assert (
        after("r = sum(long) + (999 in long) + (size - 4 in long)", variables=variables)["r.now"]
        == 499_501
    )


def test_make_and_stop():
    spare = {"type": "source", "name": "spare part", "to": "out"}
    out = {"on_enter": "if out.count > 9: stop()"}
    study = q.run(
        shop(
            desk={"on_enter": "make('spare part', size); make('spare part')"}, out=out, more=[spare]
        )
    )
    assert (study["out.count"], study["out.first"]) == (5, 2)
    assert after("stop(); r = 1", run={"until": 99})["run.time"] == 2
