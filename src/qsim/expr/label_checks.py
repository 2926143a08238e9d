"""Mistakes that show once it is known which labels each attribute and variable can hold."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from qsim.expr.arithmetic import is_constant
from qsim.expr.flow import Flow
from qsim.expr.leaves import Attribute, Label, Number
from qsim.expr.messages import ExpressionError, did_you_mean, shown
from qsim.expr.operators import Comparison, Function, Member
from qsim.expr.selections import Lookup
from qsim.expr.state import SomeNode
from qsim.expr.tree import Expr, Type
from qsim.expr.variables import Variable

_LISTED = 8


def label_mistakes(tree: Expr, flow: Flow, excused: Container[str]) -> Iterator[ExpressionError]:
    """A variable may be set to any label from outside, and a scenario to those `excused`."""
    for each in tree.walk():
        for subject, constants in _tests(each):
            idle = [one for one in _idle(subject, constants, flow) if one.text not in excused]
            if len(idle) == len(constants) and not flow.contents(subject).is_variable:
                yield ExpressionError(_never(subject, idle[0], flow), idle[0].span)
        match each:
            case Attribute(type=Type.NUMBER):
                yield from _not_a_number(each, flow)
            case Function("number", (Variable() as operand,)):
                yield from _not_a_number(operand, flow)
            case Variable(keys=keys) if keys and each.shape.keys:
                yield from _none_of(keys[0], each.shape.keys, "a key of the table", flow)
            case SomeNode(Expr() as key, candidates):
                yield from _none_of(key, candidates, "the name of such a node", flow)


def misspelt_labels(piece: Expr, flow: Flow, excused: Container[str]) -> Iterator[str]:
    """Warnings of labels that never occur, and are spelt like one that does and is not listed."""
    tests = list(_tests(piece))
    if isinstance(piece, Lookup) and piece.key.span:
        tests.append((piece.key, [*map(Label, piece.labels)]))
    for subject, constants in tests:
        listed = {each.text for each in constants if isinstance(each, Label)}
        unlisted = flow.contents(subject).labels - listed
        for label in _idle(subject, constants, flow):
            if label.text not in excused and did_you_mean(label.text, unlisted):
                yield _never(subject, label, flow)


def _tests(tree: Expr) -> Iterator[tuple[Expr, Sequence[Expr]]]:
    """What is tested for equality in a text, and what with."""
    if isinstance(tree, Member) and len(tree.operands) > 1:
        yield tree.operands[0], tree.operands[1:]
    elif isinstance(tree, Comparison):
        for sign, (left, right) in zip(tree.signs, pairwise(tree.operands), strict=True):
            if sign in ("==", "!=") and left.span and right.span:
                yield from ((left, [right]), (right, [left]))


def _idle(subject: Expr, others: Sequence[Expr], flow: Flow) -> list[Label | Number]:
    """The constants among the others that the subject is never equal to."""
    constants = [each for each in others if isinstance(each, Label | Number)]
    if isinstance(subject, Label | Number) or not constants:
        return []
    held = flow.contents(subject)
    may_be_number = held.numbers or held.has_other_numbers or any(map(is_constant, held.labels))
    return [
        each
        for each in (constants if held.is_known else ())
        if each.text not in held.labels
        and not (may_be_number and (isinstance(each, Number) or is_constant(each.text)))
    ]


def _never(subject: Expr, constant: Label | Number, flow: Flow) -> str:
    labels, text = flow.contents(subject).labels, shown(str(subject.span))
    start = f"no job's {text} is" if subject.reads.job else f"{text} is never"
    holds = f"it can be {_listed(labels)}" if labels else "it is a number"
    return f"{start} {shown(constant.text)}{did_you_mean(constant.text, labels) or f'; {holds}'}"


def _listed(labels: frozenset[str]) -> str:
    return ", ".join([*map(shown, sorted(labels)[:_LISTED]), *["..."] * (len(labels) > _LISTED)])


def _not_a_number(tree: Expr, flow: Flow) -> Iterator[ExpressionError]:
    """Text such as `90 s` is a number where it is used as one."""
    held = flow.contents(tree)
    may_be_number = held.numbers or held.has_other_numbers or any(map(is_constant, held.labels))
    if held.is_known and held.labels and not may_be_number:
        what = f"{shown(str(tree.span))} holds a label ({_listed(held.labels)})"
        yield ExpressionError(f"{what}, and a number is needed", tree.span)


def _none_of(key: Expr, known: Sequence[str], what: str, flow: Flow) -> Iterator[ExpressionError]:
    held = flow.contents(key)
    possible = held.labels | held.numbers
    is_closed = held.is_known and not (held.has_other_numbers or held.is_variable)
    if is_closed and possible and possible.isdisjoint(known):
        problem = f"{shown(str(key.span))} is never {what}; it can be {_listed(possible)}"
        yield ExpressionError(problem, key.span)
