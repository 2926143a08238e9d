"""The bytecode is held to Python itself, and the parser is fuzzed.

Each expression is generated twice, as qsim and as Python write it. All its numbers are small
multiples of powers of 2, so that both must give the same bits.
"""

import copy
import math
import random

import pytest

import qsim as q
from tests.expr.shop import shop

START = {
    "a": 3,
    "b": -1.5,
    "row": [4, 0, -2.5],
    "rows": [[1], [2, 7], [0.5, 3, 9]],
    "cost": {"red": 2, "blue": -0.25},
}
ATTRS = {"size": 5, "zero": 0, "colour": "red"}
PYTHON = {"floor": math.floor, "ceil": math.ceil}


class Writer:
    """Each method gives a pair of texts."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []

    def fill(self, depth, ours, python=None):
        parts = [self.number(depth - 1) for _ in range(3)]
        forms = ours, python or ours
        return tuple(
            form.format(*(part[side] for part in parts)) for side, form in enumerate(forms)
        )

    def number(self, depth):
        pick = self.random.choice
        if depth <= 0 or self.random.random() < 0.15:
            leaves = ["0", "1", "2", "7", "0.5", "2.25", "a", "b", "size", "zero", "row[2]"]
            return (pick([*leaves, "cost[colour]", "sum(row)", *self.counters]),) * 2
        sign, test, other = pick("+-*"), pick(["<", "<=", ">", ">=", "==", "!="]), pick(["<", ">="])
        forms = [
            (f"({{}} {sign} {{}} {pick('+-')} {{}})",),
            (f"({{}} {pick('+-')} {{}} * {{}})",),
            (f"({{}} {pick(['/', '//', '%'])} {pick(['2', '-4', '0.5'])})",),
            ("({} % (abs({}) + 1))",),
            ("(-{})",),
            ("(min({}, 9)^2)", "(min({}, 9)**2)"),
            (f"{pick(['abs', 'floor', 'ceil', 'round'])}({{}})",),
            (f"{pick(['min', 'max'])}({{}}, {{}}, {{}})",),
            (f"({{}} {test} {{}})",),
            (f"({{}} {test} {{}} {other} {{}})",),
            ("({} and {} or {})", "bool({} and {} or {})"),
            ("({} or not {} and {})", "bool({} or not {} and {})"),
            (f"(not {{}} {test} {{}})",),
            (f"({{}} {pick(['in', 'not in'])} [{{}}, 1, {{}}])",),
            ("({} in row)",),
            ("[{}, 7, {}][floor({}) % 3]",),
            ("({} if {} else {})",),
            ("row[floor({}) % 3]",),
            ("rows[floor({0}) % 3][floor({1}) % len(rows[floor({0}) % 3])]",),
            ("max(rows[floor({}) % 3])",),
            ("cost['red' if {} else 'blue']",),
        ]
        return self.fill(depth, *pick(forms))

    def block(self, depth):
        lines = [line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth)]
        return [(f"  {ours}", f"  {python}") for ours, python in lines]

    def statement(self, depth):
        pick, chance = self.random.choice, self.random.random()
        if depth == 0 or chance < 0.5:
            target = pick(["a", "b", "size", "row[floor({1}) % 3]", "rows[2][1]", "cost[colour]"])
            return [self.fill(3, f"{target} {pick(['=', '+=', '-='])} floor(4 * {{0}}) % 64 / 4")]
        if chance < 0.75:
            lines = [self.fill(2, "if {}:"), *self.block(depth - 1)]
            for head in ["elif {}:", "elif {}:", "else:"][self.random.randint(0, 3) :]:
                lines += [self.fill(2, head), *self.block(depth - 1)]
            return lines
        name = f"i{len(self.counters)}"
        over = pick(["range(floor({}) % 4)", "range(5, floor({}) % 4, -2)", "row", "rows[2]"])
        lines = [self.fill(2, f"for {name} in {over}:")]
        self.counters.append(name)
        lines += [*self.block(depth - 1), self.fill(2, "  if {} > 2: break"), *self.block(0)]
        self.counters.pop()
        return lines


def in_qsim(actions, **more):
    variables = {**START, "cost": {"table": START["cost"]}, **more}
    return q.run(shop(door={"attrs": ATTRS}, desk={"on_enter": actions}, variables=variables))


@pytest.mark.parametrize("seed", range(12))
def test_expressions_give_what_python_gives(seed):
    writer = Writer(seed)
    pairs = [writer.number(3) for _ in range(40)]
    actions = [f"found[{index}] = {ours}" for index, (ours, _) in enumerate(pairs)]
    study = in_qsim(actions, found=[0] * len(pairs))
    for index, (ours, python) in enumerate(pairs):
        assert study[f"found.{index}.now"] == eval(python, PYTHON | START | ATTRS), ours


@pytest.mark.parametrize("seed", range(40))
def test_actions_do_what_python_does(seed):
    writer = Writer(seed)
    lines = [line for _ in range(3) for line in writer.statement(2)]
    lines.append(("r = size + 64 * sum(row) + 4096 * rows[2][1] + 2**18 * cost['red']",) * 2)
    ours, python = ("\n".join(side) for side in zip(*lines, strict=True))
    names = PYTHON | copy.deepcopy(START) | ATTRS
    exec(python, names)
    study = in_qsim(ours)
    assert [study[f"{name}.now"] for name in "abr"] == [names[name] for name in "abr"], ours


WORDS = """
    ( ) ( ) [ ] , . : ; + - * / // % ^ ** < <= == != = += and or not in if elif else for
    size colour stock slots book price mode job now unit here next there desk i r $k $z
    0 1 2.5 1e999 9^9^9 8:30 80% h min e inf true 'red' '' born waiting break pass
    max( sum( len( log( round( tri( exp( random() node( range( make( stop() mu= gamma(
"""
PIECES = [*WORDS.split(), "\n", "\n  ", "'", "#", "\0", "é", "٣", "²", "{", "\\"]
SOUND = [
    "2 * size + max( slots [ size - 2 ] , 1 ) if colour in [ 'red' ] and not 0 else 90 s",
    "node( 'desk' ) . waiting + tri( 1 , size , 9 ) / sum( book [ 1 ] ) + price . red",
    "for i in range( size ) : \n  if slots [ i ] > 2 : stock -= book [ i ] [ 0 ] ; break",
    "if mode == 'day' : job . x = size ^ 2 \n else : make( door , 0 )",
]


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.soak) for n in range(1, 12))]
)
def test_any_text_loads_and_runs_or_gives_a_model_error(seed):
    rng, loaded = random.Random(seed), 0
    for _ in range(150):
        words = rng.choice(SOUND).replace("\n ", "\n", rng.random() < 0.5).split(" ")
        for _ in range(rng.choice([1, 1, 1, 2, 9])):
            at = rng.randrange(len(words) + 1)
            words[at : at + rng.randint(0, 2)] = rng.choices(PIECES, k=rng.randint(0, 2))
        text = " ".join(words)
        for desk in ({"service": text}, {"on_enter": text}, {"set": {"x": text}}):
            try:
                model = shop(desk=desk, run={"until": 9, "max_jobs": 100})
                if "set" not in desk:
                    loaded += 1
                    q.run(model)
            except q.ModelError as error:
                assert "node '" in str(error), text
    assert loaded > 5
