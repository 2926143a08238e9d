"""What a job needs at a node: its case, and the alternatives that it has."""

from collections import Counter
from itertools import product
from typing import NamedTuple

TABLES = {"by", "if"}


class Option(NamedTuple):
    key: tuple  # the same for all who ask a node for the same
    needs: dict
    rank: object
    labels: dict


def listed(needs):
    return needs if isinstance(needs, list) else [needs]


def has_choice(needs):
    return any(isinstance(need, dict) and "resource" not in need for need in listed(needs))


def numbered(table):
    """The table with positions for entries, and the entries."""
    if "if" in table:
        return table | {"then": 0, "else": 1}, [table["then"], table["else"]]
    if "values" in table:
        return table | {"values": list(range(len(table["values"])))}, table["values"]
    positions = {"map": {key: i for i, key in enumerate(table["map"])}}
    positions |= {"default": len(table["map"])} if "default" in table else {}
    return table | positions, [*table["map"].values(), table.get("default")]


def settle(node, needs, job, case):
    """Yield each need with no table left in it, and note in `case` the entries taken."""
    for need in listed(needs):
        if isinstance(need, dict) and TABLES & set(need):
            table, entries = numbered(need)
            case.append(int(node.value(table, job)))
            yield from settle(node, entries[case[-1]], job, case)
        else:
            yield need


def spelt_out(need):
    """The ways to meet one need. With only constants to go by, `any` is not covered."""
    ways = need["first"] if isinstance(need, dict) and "first" in need else [need]
    ways = [way if isinstance(way, dict) else {"resource": way} for way in ways]
    return [way | {"as": need["as"]} if "as" in need and "first" in need else way for way in ways]


def options(node, needs, job):
    case, found = [], []
    for ways in product(*map(spelt_out, list(settle(node, needs, job, case)))):
        resources, amounts = [node.plant.nodes[way["resource"]] for way in ways], Counter()
        for resource, way in zip(resources, ways, strict=True):
            amounts[resource] += node.value(way.get("n", 1), job)
        by_job = job and any(
            resource.spec.get("discipline") == "priority" and "priority" not in way
            for resource, way in zip(resources, ways, strict=True)
        )
        ranks = [
            node.value(way.get("priority", job.priority if by_job else 0), job) for way in ways
        ]
        labels = {way["as"]: way["resource"] for way in ways if "as" in way}
        found.append((dict(amounts), max(ranks, default=0), labels))
    sizes = tuple(tuple(amounts.values()) for amounts, *_ in found)
    return [Option((*case, sizes, i), *option) for i, option in enumerate(found)]


def named(needs):
    """The names of all the resources that may be asked for."""
    for need in listed(needs):
        if isinstance(need, str):
            yield need
        elif need and TABLES & set(need):
            yield from (name for entry in numbered(need)[1] for name in named(entry))
        elif need:
            yield from named(need.get("resource") or need.get("first") or need["any"])
