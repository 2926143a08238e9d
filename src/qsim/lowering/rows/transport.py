"""Belts as transit, headway and slots; a fleet's floor as a table of travel times."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from qsim import expr
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.ticks import Floats
from qsim.lowering.rows.values import FieldPath
from qsim.model import Agv, Conveyor
from qsim.model.fields.trees import value_tree
from qsim.model.floor import distances, slots
from qsim.model.nodes import lanes


def finish_conveyor(context: LoweringContext, belt: Conveyor, row: Row) -> None:
    row |= {
        "slots": slots(belt),
        "transit": context.tick.count(belt.length / belt.speed),
        "headway": context.tick.count(belt.pitch / belt.speed),
        "max_rate": belt.speed / belt.pitch,
    }


def stops_of(fleet: Agv) -> dict[str, int]:
    """The places where a vehicle can stand, numbered."""
    places = dict.fromkeys(chain(*map(fleet._ends, ("home", "pick", "drop"))))
    return {place: index for index, place in enumerate(places)}


def travel_times(fleet: Agv, count: Callable[[float], float]) -> Floats:
    """The time from each stop to each. Lanes are put in ticks before they are added up, so that
    ways of equal length take equal times."""
    timed = [
        (start, end, count(length / fleet.speed), {"oneway": True})
        for start, end, length in lanes(fleet.graph)
    ]
    return distances({"nodes": fleet.graph["nodes"], "edges": timed}, list(stops_of(fleet)))


def stop_tree(fleet: Agv, field: str) -> expr.Expr:
    """The tree of `pick` or `drop`, with each place as its number."""
    stops = stops_of(fleet)

    def numbered(place: expr.Expr) -> expr.Expr:
        if isinstance(place, expr.Lookup):
            return replace(place, options=tuple(map(numbered, place.options)))
        return expr.Number(stops[place.text]) if isinstance(place, expr.Label) else place

    return numbered(value_tree(vars(fleet)[field]))


def finish_fleet(context: LoweringContext, fleet: Agv, row: Row) -> None:
    row["travel"] = travel_times(fleet, context.tick.count)
    row["speed"] /= context.tick.per_unit
    row["home"] = 0
    for field in ("pick", "drop"):
        row[field] = context.values.number(stop_tree(fleet, field), FieldPath(fleet.name, field))
