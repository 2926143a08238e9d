"""Mistakes that show once it is known which labels each attribute and variable can hold."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from qsim.expr.arithmetic import is_constant
from qsim.expr.flow import Flow
from qsim.expr.leaves import Attribute, Label, Number
from qsim.expr.messages import ExpressionError, did_you_mean, shown
from qsim.expr.operators import Comparison, Function, Member
from qsim.expr.state import SomeNode
from qsim.expr.tree import Expr, Type
from qsim.expr.variables import Variable

_LISTED = 8


def label_mistakes(tree: Expr, flow: Flow) -> Iterator[ExpressionError]:
    for each in tree.walk():
        match each:
            case Attribute(type=Type.NUMBER):
                yield from _not_a_number(each, flow)
            case Comparison(signs, operands):
                for sign, (left, right) in zip(signs, pairwise(operands), strict=True):
                    if sign in ("==", "!="):
                        yield from _never_equal(left, right, flow)
                        yield from _never_equal(right, left, flow)
            case Member((value, *options)):
                idle = [error for each in options for error in _never_equal(value, each, flow)]
                yield from idle[:1] if len(idle) == len(options) else ()
            case Function("number", (Variable() as operand,)):
                yield from _not_a_number(operand, flow)
            case Variable(keys=keys) if keys and each.shape.keys:
                yield from _none_of(keys[0], each.shape.keys, "a key of the table", flow)
            case SomeNode(Expr() as key, candidates):
                yield from _none_of(key, candidates, "the name of such a node", flow)


def misspelt_options(member: Member, flow: Flow) -> Iterator[str]:
    """A list after `in` may have labels that never occur, but one like another is worth a word."""
    value, *options = member.operands
    labels = [option for option in options if isinstance(option, Label)]
    unlisted = flow.contents(value).labels.difference(label.text for label in labels)
    for label in labels:
        if did_you_mean(label.text, unlisted):
            yield from (error.problem for error in _never_equal(value, label, flow))


def _listed(labels: frozenset[str]) -> str:
    return ", ".join([*map(shown, sorted(labels)[:_LISTED]), *["..."] * (len(labels) > _LISTED)])


def _not_a_number(tree: Expr, flow: Flow) -> Iterator[ExpressionError]:
    """Text such as `90 s` is a number where it is used as one."""
    labels, numbers, has_other_numbers, is_known = flow.contents(tree)
    if is_known and labels and not (numbers or has_other_numbers or any(map(is_constant, labels))):
        what = f"{shown(str(tree.span))} holds a label ({_listed(labels)})"
        yield ExpressionError(f"{what}, and a number is needed", tree.span)


def _never_equal(subject: Expr, label: Expr, flow: Flow) -> Iterator[ExpressionError]:
    if isinstance(subject, Label | Number) or not isinstance(label, Label | Number):
        return
    labels, numbers, has_other_numbers, is_known = flow.contents(subject)
    is_numeral = isinstance(label, Number) or is_constant(label.text)
    could_be_number = numbers or has_other_numbers or any(map(is_constant, labels))
    if (
        label.span
        and is_known
        and label.text not in labels
        and not (is_numeral and could_be_number)
    ):
        has = f"it can be {_listed(labels)}" if labels else "it is a number"
        hint = did_you_mean(label.text, labels) or f"; {has}"
        whose = "no job's" if subject.reads.job else "at no time"
        text = shown(str(subject.span))
        problem = f"{whose} {text} is" if subject.reads.job else f"{text} is {whose}"
        yield ExpressionError(f"{problem} {shown(label.text)}{hint}", label.span)


def _none_of(key: Expr, known: Sequence[str], what: str, flow: Flow) -> Iterator[ExpressionError]:
    labels, numbers, has_other_numbers, is_known = flow.contents(key)
    possible = labels | numbers
    if is_known and possible and not has_other_numbers and possible.isdisjoint(known):
        problem = f"{shown(str(key.span))} is never {what}; it can be {_listed(possible)}"
        yield ExpressionError(problem, key.span)
