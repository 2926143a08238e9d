"""The short cut for simple formulas gives what the whole grammar gives."""

import random

from qsim.expr import arithmetic
from qsim.expr.quick import quick_constant

PARAMS = {"a": 0.1, "b": 7, "c": 1 / 3, "big": 1e22}
OPERANDS = ["3", "0", "0.3", "12.5", "$a", "$b", "$c", "$big", "-2", "(1", "$b)", "007", "5%"]
SIGNS = [" + ", "-", " * ", "/", " // ", " % ", "%", "**", " ", "++", " - -"]


def test_random_formulas_come_to_the_same_bits(monkeypatch):
    monkeypatch.setattr(arithmetic, "quick_constant", lambda text, params: None)
    pick, taken = random.Random(1), 0
    for _ in range(4000):
        pairs = (pick.choice(SIGNS) + pick.choice(OPERANDS) for _ in range(pick.randrange(4)))
        text = pick.choice(OPERANDS) + "".join(pairs)
        if (number := quick_constant(text, PARAMS)) is not None:
            assert number == arithmetic.constant(text, None, PARAMS, True), text
            taken += 1
    assert taken > 1000
