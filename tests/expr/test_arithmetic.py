import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qsim as q
from qsim.model.fields.numbers import evaluate
from tests.model.samples import mistakes, model

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/48", 1 / 48),
        ("3 - 2*$x", -2),
        ("10 - 3 - 2", 5),
        ("12/3/2", 2),
        ("(1 + 2) * 3", 9),
        ("-2^2", -4),
        ("2**3**2", 512),
        ("2^-1", 0.5),
        ("9^0.5", 3),
        ("1.5 ** 0.25", float.fromhex("0x1.1b4f819c2ff81p+0")),  # the nearest to sqrt(sqrt(1.5))
        ("90%", 0.9),
        ("max($x, 1) + sqrt(16) + 7 // 2", 9.5),
        ("2 * pi", math.tau),
        ("1 if $x > 2 else 1 / 0", 1),
        ("100% - 12.5 %", 0.875),
        ("3 * 0.1", 0.3),
        ("0.7 + 0.1", 0.8),
        ("5 − 1e0", 4),
    ],
)
def test_arithmetic_comes_out_as_on_paper(text, value):
    assert evaluate(text, params={"x": 2.5}) == value


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("90 s", 1.5),
        ("90\N{NO-BREAK SPACE}s", 1.5),
        ("1.5h", 90),
        ("2 d", 2880),
        ("2 Days", 2880),
        ("1 wk", 10_080),
        ("600 ms", 0.01),
        ("8:30", 510),
        ("08:30:30", 510.5),
        ("26:00", 1560),
        ("1h 30min", 90),
        ("1 hour 30 minutes", 90),
        ("1/2 h", 30),
        ("$x h", 150),
        ("8 h / 4", 120),
        ("1 d + 6:00", 1800),
        ("2 * (1h 30min)", 180),
        ("(8 h) / (30 min)", 16),
    ],
)
def test_a_duration_is_given_in_the_unit_of_the_model(text, minutes):
    assert evaluate(text, "min", {"x": 2.5}) == minutes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2,5", "decimals with a point"),
        ("1/0", "divides by zero"),
        ("9^9^9^9", "too large"),
        ("0^-0.5", "divides by zero"),
        ("1e999", "too large"),
        ("(-1)^0.5", "not a real number"),
        ("$rat", "did you mean 'rate'"),
        ("2 * rate", "did you mean '$rate'"),
        ("5 minuts", "did you mean 'minutes'"),
        ("5:00 pm", "24-hour clock"),
        ("8:75", "expected a number"),
        ("1h30", "expected a number"),
        ("1M", "millions"),
        ("2 * 1h 30min", "brackets"),
        ("-1h 30min", "brackets"),
        ("8 h / 30 min", "brackets"),
        ("3/h", "per: 1 h"),
        ("exp(2)", "takes no draw"),
        ("__import__('os').getcwd()", "expected a number"),
        ("(" * 60 + "1" + ")" * 60, "nested more than 50"),
        ("1+" * 150 + "1", "at most 300 characters"),
    ],
)
def test_what_is_no_number_or_could_be_misread_is_refused_with_its_cause(text, cause):
    [mistake] = mistakes(evaluate, text, "min", {"rate": 1})
    assert cause in mistake


def test_a_duration_needs_a_time_unit():
    assert "time_unit" in mistakes(model, "service: 90 s")[0]


def test_a_count_takes_no_duration():
    assert "plain number" in mistakes(model, "units: 2 min", top="time_unit: min")[0]


def test_an_attribute_is_a_duration_only_where_it_is_used_as_a_time():
    door = model(
        "service: {attr: work}", "attrs: {work: 90 s, band: 90 s}", top="time_unit: min"
    ).nodes[0]
    assert door.attrs == {"work": 1.5, "band": "90 s"}


def _joined(left, sign, right):
    (a, x), (b, y) = left, right
    if sign == "/" and y:
        return f"({a} / {b})", x / y
    return (f"({a} * {b})", x * y) if sign == "*" else (f"({a} - {b})", x - y)


@seeded
@given(
    st.recursive(
        st.integers(0, 9999).map(lambda n: (f"{n / 100}", Fraction(n, 100))),
        lambda inner: st.builds(_joined, inner, st.sampled_from("-*/"), inner),
        max_leaves=12,
    )
)
def test_a_formula_is_its_exact_value_rounded_once(formula):
    text, exact = formula
    assert evaluate(text) == float(exact)


PIECES = [*"()+-*/%^:.,$ 0129eh", "**", "min", "$x", "8:30", "1e308", "1e-999", "0.5", "٣", "²"]


@seeded
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_finite_number_or_a_model_error(text):
    try:
        value = evaluate(text, "ns", {"x": 1e100})
    except q.ModelError as error:
        assert str(error)
    else:
        assert math.isfinite(value)
