"""An expression that YAML takes apart is refused with the line as it should be."""

import pytest

import qsim as q
from qsim.formats import parse_model

FILE = """variables: {{n: 0, seats: [1, 2]}}
nodes:
  - {{type: source, name: door, arrival: 5, to: desk}}
  - {{type: sink, name: out}}
{}
"""
INLINE = "  - {{type: server, name: desk, service: 1, {}, to: out}}"
BLOCK = "  - type: server\n    name: desk\n    service: 1\n    to: out\n    {}"
CONTINUED = "  - {{type: server, name: desk, service: 1,\n     {}, to: out}}"


def refusal(line):
    with pytest.raises(q.ModelError) as error:
        parse_model(FILE.format(line), "m.yaml")
    return str(error.value)


@pytest.mark.parametrize(
    ("layout", "field", "text"),
    [
        (INLINE, "setup: {}", "tri(1, 2, 4)"),
        (INLINE, "setup: {}", "max(1, min(n, 2)) + 1"),
        (INLINE, "setup: {{exp: {}}}", "max(1, n)"),
        (INLINE, "on_start: {}", "seats[0] -= 1"),
        (INLINE, "on_start: {}", "if n > 1: n = 0"),
        (INLINE, "on_start: [n += 1, {}]", "n = max(n, 2)"),
        (INLINE, "renege: {{when: {}}}", "kind in ['item', 'item']"),
        (INLINE, "renege: {{when: {}}}", "'item' == kind"),
        (INLINE, "for: {{i: [1]}}, label: {}", "desk ${i + 1}"),
        (CONTINUED, "setup: {}", "tri(1, 2, 4)"),
        (BLOCK, "on_start: {}", "if n > 1: n = 0"),
        (BLOCK, "on_start: {}", "n += 1; if n > 1: stop()"),
    ],
)
def test_the_refusal_shows_the_line_with_quotes(layout, field, text):
    mended = layout.format(field.format(f'"{text}"'))
    [advice, shown] = refusal(layout.format(field.format(text))).splitlines()
    assert "needs quotes" in advice
    assert shown.strip() == mended.splitlines()[-1].strip()
    assert parse_model(FILE.format(mended), "m.yaml")


@pytest.mark.parametrize(
    "field",
    [
        "units: 2 queue: 3",
        "setup: {exp: 2,5}",
        "setup: {tri: [1, 2}",
        "setup: {tri [1, 2, 3]}",
        "setup: 'tri(1, 2'",
        "unit: 2, label: Bob's desk",
    ],
)
def test_other_mistakes_keep_their_own_message(field):
    assert "quotes" not in refusal(INLINE.format(field))
