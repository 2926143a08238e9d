"""Needs as the core takes them: cases, of which a job gets one, each with its alternatives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, cast

from qsim.expr import Expr, Label, Number
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.draws import UNIFORM
from qsim.lowering.rows.labels import PRIORITY
from qsim.lowering.rows.values import FieldPath
from qsim.model.checks.claims import is_ranked_on_entry
from qsim.model.nodes.base import Fields
from qsim.model.nodes.needs import (
    Needs,
    alternatives,
    entries_of,
    is_fixed,
    is_table,
    position_tree,
)


def lower_needs(context: LoweringContext, needs: Needs, place: FieldPath) -> Row | list[Row]:
    """A plain list of rows, unless the node has to choose among its jobs or their alternatives."""
    if is_fixed(needs) and not _passes_over_jobs(context, needs, place):
        return _need_rows(context, needs, set(), place._replace(within=""))
    cases: list[Needs] = []
    tree = _case_tree(needs, (), cases)
    has_any = any(item.get("any") for case in cases for item in case)
    return {
        "case": None if isinstance(tree, Number) else context.values.number(tree, place.at("case")),
        "draw": context.values.number(UNIFORM, place.at("any")) if has_any else None,
        "cases": [_alternative_rows(context, case, place.at(i)) for i, case in enumerate(cases)],
    }


def _passes_over_jobs(context: LoweringContext, needs: Needs, place: FieldPath) -> bool:
    """Whether a server may start a job or a load while one ahead waits for other amounts."""
    node = context.model.nodes[context.index[str(place.node)]]
    if node.type != "server" or place.field != "needs":
        return False
    vary = not all(isinstance(need["n"], int) for need in needs)
    return bool(vars(node)["batch"]) or (
        vary and not vars(node)["preempt"] and is_ranked_on_entry(node)
    )


def _case_tree(needs: Needs, settled: Needs, cases: list[Needs]) -> Expr:
    """Add to `cases` the needs that the tables can come to, and return what gives the position."""
    for index, item in enumerate(needs):
        if is_table(item):
            before, rest = (*settled, *needs[:index]), needs[index + 1 :]
            options = [_case_tree((*entry, *rest), before, cases) for entry in entries_of(item)]
            tree: Any = position_tree(item)
            return cast(Expr, replace(tree, options=tuple(options)))
    cases.append((*settled, *needs))
    return Number(len(cases) - 1)


def _alternative_rows(context: LoweringContext, case: Needs, place: FieldPath) -> list[Row]:
    """The combinations that differ only in what they take of an `any` share a tier."""
    case = sorted(case, key=lambda item: bool(item.get("any")))
    drawn = [item for item in case if item.get("any")]
    per_tier = len(list(product(*map(alternatives, drawn))))
    rows = []
    for position, needs in enumerate(product(*map(alternatives, case))):
        taken = list(zip(case, (need["resource"] for need in needs), strict=True))
        names = {item["as"]: Label(name) for item, name in taken if item.get("as")}
        by_chance = {name for item, name in taken if item.get("any")}
        nothing = [{"n": (zero := context.values.number(0, place)), "priority": zero}]
        rows.append(
            {
                "needs": _need_rows(context, needs, by_chance, place.at(position)) or nothing,
                "tier": position // per_tier,
                "set": context.assignments(names, place, has_built_in=False),  # type: ignore[arg-type]
            }
        )
    return rows


def _need_rows(
    context: LoweringContext, needs: Needs, by_chance: set[str], place: FieldPath
) -> list[Row]:
    """Streams are named by the resource, not by its position. One that is asked for twice has
    constant amounts, which add up."""
    values, by_resource = context.values, defaultdict[str, list[Fields]](list)
    for need in needs:
        by_resource[need["resource"]].append(need)
    is_by_job = place.field == "needs" and any(
        not _stated([need])
        and vars(context.model.nodes[context.index[need["resource"]]])["discipline"] == "priority"
        for need in needs
    )
    rows = []
    for name, asked in by_resource.items():
        own = place._replace(within=place.within + name)
        amount = asked[0]["n"] if len(asked) == 1 else sum(need["n"] for need in asked)
        row: Row = {"resource": context.index[name], "n": values.number(amount, own.at("n"))}
        stated = _stated(asked)
        if is_by_job and not stated:
            row["priority"] = values.add(("attribute", PRIORITY, False), own)
        else:
            row["priority"] = values.number(max(stated) if stated else 0, own)
        rows.append(row | ({"drawn": True} if name in by_chance else {}))
    return rows


def _stated(needs: Sequence[Any]) -> list[Any]:
    return [need["priority"] for need in needs if "priority" in need.written]
