"""Expressions, worked out in fractions. Python parses them, so only its syntax is understood."""

import ast
import operator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import ceil, floor, inf

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: Fraction(a) / b,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
}
FUNCTIONS = {"min": min, "max": max, "sum": sum, "abs": abs, "round": round}
FUNCTIONS |= {"floor": floor, "ceil": ceil, "range": lambda n: range(int(n))}
CONSTANTS = {"true": True, "false": False, "inf": inf}


@cache
def parsed(text, mode="eval"):
    return ast.parse(text, mode=mode).body


@cache
def names_in(text):
    """The names, and the words after a dot."""
    trees = list(ast.walk(parsed(text)))
    dotted = {f".{tree.attr}" for tree in trees if isinstance(tree, ast.Attribute)}
    return dotted | {tree.id for tree in trees if isinstance(tree, ast.Name)}


@dataclass
class Scope:
    """Where an expression is worked out. `local` has `unit`, `previous`, `there` and loop names."""

    node: object
    job: object = None
    local: dict = field(default_factory=dict)

    @property
    def plant(self):
        return self.node.plant

    def value(self, tree):
        match tree:
            case ast.Constant(value=str(label)):
                return label
            case ast.Constant(value=number):
                return Fraction(str(number))
            case ast.Name(id=name):
                return self.read(name)
            case ast.List(elts=items):
                return [self.value(item) for item in items]
            case ast.UnaryOp(op=op, operand=operand):
                return OPERATORS[type(op)](self.value(operand))
            case ast.BinOp(left=left, op=op, right=right):
                return OPERATORS[type(op)](self.value(left), self.value(right))
            case ast.BoolOp(op=op, values=items):
                return (all if isinstance(op, ast.And) else any)(map(self.value, items))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                pairs = pairwise(map(self.value, [left, *rest]))
                return all(OPERATORS[type(op)](*pair) for op, pair in zip(ops, pairs, strict=True))
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                return self.value(then if self.value(test) else otherwise)
            case ast.Subscript():
                collection, key = self.entry(tree)
                return collection[key]
            case ast.Attribute(value=ast.Name(id="job"), attr=name):
                return self.of_job(name)
            case ast.Attribute(value=node, attr=name):
                return self.value(node).state(name, self.job)
            case ast.Call(func=ast.Name(id="node"), args=[name]):
                return self.plant.nodes[self.value(name)]
            case ast.Call(func=ast.Name(id=name), args=arguments):
                values = map(self.value, arguments)
                return FUNCTIONS[name](*(entries(each) for each in values))
        raise ValueError(f"cannot work out {ast.unparse(tree)}")

    def entry(self, subscript):
        collection, key = self.value(subscript.value), self.value(subscript.slice)
        return collection, int(key) if isinstance(collection, list) else key

    def read(self, name):
        plant = self.plant
        if self.job and self.job.get(name) is not None:
            return self.job.get(name)
        for names in (self.local, plant.variables.values, plant.nodes, CONSTANTS):
            if name in names:
                return names[name]
        match name:
            case "now":
                return plant.clock.now
            case "wip":
                return plant.wip(apart_from=self.job)
            case "here":
                return self.node
            case "next":
                return plant.nodes[self.plant.steps_of(self.job)[self.job.steps_taken]["at"]]
        raise NameError(name)

    def of_job(self, name):
        job = self.job
        match name:
            case "born":
                return job.born
            case "entered":
                return job.entry
            case "waited":
                since = job.itself.waiting_since
                return job.itself.waited + (0 if since is None else self.plant.clock.now - since)
            case "steps_left":
                return len(self.plant.steps_of(self.job)) - job.steps_taken
            case "work":
                return self.work(job.step)
            case "work_left":
                return sum(
                    map(self.work, self.plant.steps_of(self.job)[max(job.steps_taken - 1, 0) :])
                )
        return job.get(name)

    def work(self, step):
        service = (self.plant.nodes[step["at"]].spec | step).get("service", 0)
        return service["const"] if isinstance(service, dict) else service


def entries(value):
    return list(value.values()) if isinstance(value, dict) else value
