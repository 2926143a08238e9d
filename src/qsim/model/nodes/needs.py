"""Needs: the resources that a service, a repair or a `seize` node asks for.

Canonically a tuple, all of whose items must be met. An item is one of:

    {"resource": name, "n": value, "priority": value}
    {"first": (need, ...) | None, "any": (need, ...) | None, "as": attribute | None}
    {"by": ...}, {"if": ...}     as in `values`, with needs for entries
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from qsim.expr import Expr
from qsim.model.errors import Mistake, shown
from qsim.model.fields.lookups import ATTRIBUTE, BUILT_IN, is_lookup, lookup
from qsim.model.fields.numbers import SOME_JOBS
from qsim.model.fields.roles import CHOICE_ROLE, NEED_ROLE, NEEDS_ROLE, ValueRole
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import (
    NAME,
    RecordField,
    Validator,
    either,
    fold,
    is_list,
    listing,
    one_or_more,
    or_name,
    record,
    table,
)
from qsim.model.fields.values import COUNT_VALUE, NUMBER_VALUE
from qsim.model.limits import MAX_ALTERNATIVES, MAX_ALTERNATIVES_IN_ALL
from qsim.model.nodes.base import Fields
from qsim.model.nodes.shared import constant_or

Needs = Sequence[Fields]


def is_table(item: object) -> bool:
    return isinstance(item, Mapping) and is_lookup(item)


def is_choice(item: object) -> bool:
    """Also where its key is misspelt, so that the message names the right fields."""
    if not isinstance(item, Mapping):
        return False
    keys = set(map(fold, item))
    return bool(keys & {"first", "any", "as"}) or (
        "resource" not in keys and any(map(is_list, item.values()))
    )


def is_fixed(needs: Needs) -> bool:
    """Whether every job asks for the same resources, with no alternatives."""
    return all("resource" in item for item in needs)


def alternatives(item: Fields) -> Needs:
    """The ways to meet an item that is no table."""
    return (item,) if "resource" in item else item["first"] or item["any"]


def with_entries(by: Fields, change: Callable[[Needs], Any]) -> dict[str, Any]:
    """A table with other entries. They are changed in the order of its tree's options."""
    if "if" in by:
        return {**by, "then": change(by["then"]), "else": change(by["else"])}
    if "values" in by:
        return {**by, "values": tuple(map(change, by["values"]))}
    entries = {key: change(entry) for key, entry in by["map"].items()}
    return {
        **by,
        "map": entries,
        "default": None if by["default"] is None else change(by["default"]),
    }


def entries_of(by: Fields) -> list[Needs]:
    found: list[Needs] = []
    with_entries(by, found.append)
    return found


def position_tree(by: Fields) -> Expr:
    """The tree that gives the position of a table's entry."""
    positions = count()
    return value_tree(with_entries(by, lambda _: next(positions)))


def items_in(needs: Needs) -> Iterator[Fields]:
    """The items that are no tables, in whichever entries they stand."""
    for item in needs:
        if is_table(item):
            yield from (each for entry in entries_of(item) for each in items_in(entry))
        else:
            yield item


def every_need(needs: Needs) -> Iterator[Fields]:
    return (need for item in items_in(needs) for need in alternatives(item))


def _combinations(needs: Needs, over_entries: Callable[[list[int]], int]) -> int:
    return math.prod(
        over_entries([_combinations(entry, over_entries) for entry in entries_of(item)])
        if is_table(item)
        else len(alternatives(item))
        for item in needs
    )


def _needs_mistakes(needs: Needs) -> Iterator[Mistake]:
    for most, whose, over_entries in (
        (MAX_ALTERNATIVES, "a job", max),
        (MAX_ALTERNATIVES_IN_ALL, "all jobs together", sum),
    ):
        if _combinations(needs, over_entries) > most:
            yield Mistake(f"there may be {most:,} ways to meet the needs of {whose}, and no more")
            return
    listed = set[str]()
    asked = Counter(name for item in needs for name in {n["resource"] for n in every_need([item])})
    for index, item in enumerate(needs):
        if item.get("resource") in listed:
            yield Mistake(f"{shown(item['resource'])} is listed twice", (index,))
        listed.update([item["resource"]] if "resource" in item else ())
        for need in (need for need in every_need([item]) if asked[need["resource"]] > 1):
            if not all(isinstance(need[key], int | float) for key in ("n", "priority")):
                problem = "may be asked for twice, so its n and priority must be constants"
                yield Mistake(f"{shown(need['resource'])} {problem}", (index,))


def _choice_mistakes(choice: Fields) -> Iterator[Mistake]:
    if (choice["first"] is None) == (choice["any"] is None):
        yield Mistake("list the alternatives under either 'first' or 'any'")
    elif choice["any"] and len({need["resource"] for need in choice["any"]}) < len(choice["any"]):
        yield Mistake("a resource is listed twice", ("any",))
    if choice["as"] in (*BUILT_IN, "service"):
        yield Mistake(f"a job's {choice['as']} cannot be the name of a resource", ("as",))


def _refuse_as(choice: Fields) -> Iterator[Mistake]:
    if choice["as"] is not None:
        yield Mistake("there is no job here to give an attribute to", ("as",))


def _needs(name: str, *, has_job: bool) -> Validator:
    def read(data: object) -> Any:
        return () if data is None else items.read(data)

    def entries(given: Needs) -> Any:
        return ((index, item, entry) for index, entry in enumerate(given))

    def table_entries(by: Fields) -> Any:
        return ((key, inner, by[key]) for key, inner in within.items() if key in by)

    needs = Validator(read, {}, name, NEEDS_ROLE, entries)
    within = dict.fromkeys(("then", "else", "default"), needs)
    within |= {"values": listing(needs), "map": table(needs)}
    number = ValueRole("number", has_job=has_job)
    need = record(
        resource=RecordField(NAME, "The resource."),
        n=RecordField(constant_or(SOME_JOBS, COUNT_VALUE).with_role(number), "How much of it.", 1),
        priority=RecordField(
            NUMBER_VALUE.with_role(number), "The rank of the request; higher goes first.", 0
        ),
    )
    need = or_name(need.with_role(NEED_ROLE), "resource")
    choice = record(
        first=RecordField(listing(need), "The first of these that is free.", None),
        any=RecordField(listing(need), "Any of these that is free, at random.", None),
        **{"as": RecordField(ATTRIBUTE, "An attribute for the name of what is taken.", None)},
    ).with_check(_choice_mistakes)
    choice = (choice if has_job else choice.with_check(_refuse_as)).with_role(CHOICE_ROLE)
    tables, role = lookup(needs), number._replace(tree=position_tree)
    by = Validator(tables.read, tables.schema, None, role, table_entries)

    def variant(data: object) -> Validator:
        return by if is_table(data) else choice if is_choice(data) else need

    item = either(is_table, by, either(is_choice, choice, need))
    item.variant = variant
    items = one_or_more(item, may_be_empty=True).with_check(_needs_mistakes)
    needs.schema = items.schema
    return needs


NEEDS = _needs("needs", has_job=True)
CREW = _needs("crew", has_job=False)
