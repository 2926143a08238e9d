"""Statements, which change variables and attributes."""

import ast

from .expressions import OPERATORS, Scope, parsed


class Break(Exception):
    pass


def act(statements, node, job=None, **local):
    """Run the statements, and then make the jobs that they ask for."""
    actions = Actions(node, job, local)
    actions.orders = []
    for text in [statements] if isinstance(statements, str) else statements:
        actions.run(parsed(text, "exec"))
    for source, count in actions.orders:
        source.make_jobs(count)


class Actions(Scope):
    def run(self, statements):
        for statement in statements:
            match statement:
                case ast.Assign(targets=[target], value=value):
                    self.assign(target, self.value(value))
                case ast.AugAssign(target=target, op=op, value=value):
                    self.assign(target, OPERATORS[type(op)](self.value(target), self.value(value)))
                case ast.If(test=test, body=then, orelse=otherwise):
                    self.run(then if self.value(test) else otherwise)
                case ast.For(target=ast.Name(id=name), iter=items, body=body):
                    self.loop(name, self.value(items), body)
                case ast.Break():
                    raise Break
                case ast.Expr(value=ast.Call(func=ast.Name(id="make"), args=[source, *count])):
                    self.orders.append((self.value(source), self.value(*count) if count else 1))
                case ast.Expr(value=ast.Call(func=ast.Name(id="stop"))):
                    self.plant.is_stopped = True
                case _:
                    raise ValueError(f"cannot run {ast.unparse(statement)}")

    def loop(self, name, items, body):
        try:
            for item in items:
                self.local[name] = item
                self.run(body)
        except Break:
            pass
        self.local.pop(name, None)

    def assign(self, target, value):
        variables = self.plant.variables.values
        match target:
            case ast.Subscript():
                collection, key = self.entry(target)
                collection[key] = value
            case ast.Name(id=name) if name in variables:
                variables[name] = value
            case ast.Name(id=name) | ast.Attribute(attr=name):
                self.node.put(self.job, name, value)
