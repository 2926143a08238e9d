"""Belts as the ticks that they take to move each length; a fleet's floor as travel times."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from qsim import expr
from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.ticks import Floats
from qsim.lowering.rows.values import FieldPath
from qsim.model import Agv, Conveyor
from qsim.model.fields.floors import Graph, arcs, capacities
from qsim.model.fields.trees import value_tree
from qsim.model.fields.values import Value
from qsim.model.floor import distances, next_arcs, points_of, slots
from qsim.model.trips import place_of

_MOST_CONSTANTS = 16
_NO_STOP = -1


def add_places(context: LoweringContext, rows: list[Row]) -> None:
    """Only a model with `via` has places."""
    floor = context.floor
    for node, row in zip(context.model.nodes, rows, strict=True) if floor.senders else ():
        row["place"] = floor.numbers[place_of(node)]


def _constants(context: LoweringContext, value: Value) -> Iterator[float]:
    """Some numbers that a value can come to. Times that follow from them are kept exact."""
    ends = list(value_tree(value).outcomes())
    given = context.labels.carried.behind(e.name for e in ends if isinstance(e, expr.Attribute))
    numbers = (end.value for end in (*ends, *given) if isinstance(end, expr.Number))
    yield from [number for number in dict.fromkeys(numbers) if number > 0][:_MOST_CONSTANTS]


def _finish_carrier(
    context: LoweringContext, name: str, row: Row, stops: Mapping[str, int], otherwise: int
) -> None:
    if "to" not in row:
        row["to"] = context.values.target(len(context.index), FieldPath(name, "to"))
    if name in context.floor.senders:
        numbers = context.floor.numbers
        served = sorted((numbers[place], at) for place, at in stops.items() if place in numbers)
        row["stops"] = [place for place, _ in served], [at for _, at in served], otherwise


def finish_conveyor(context: LoweringContext, belt: Conveyor, row: Row) -> None:
    def ticks(length: float) -> float:
        return context.tick.count(length / belt.speed)

    row["transit"] = ticks(belt.length)
    if isinstance(belt.pitch, int | float):
        max_rate = belt.speed / belt.pitch
        row |= {"slots": slots(belt), "headway": ticks(belt.pitch), "max_rate": max_rate}
    else:
        pitch = context.values.number(belt.pitch, FieldPath(belt.name, "pitch"))
        row |= {"pitch": pitch, "length": belt.length}
        for length in _constants(context, belt.pitch):
            ticks(length)
    if belt.name not in context.floor.senders:
        return
    end = 0 if belt.loop else row["transit"]
    positions = {place: ticks(position) for place, position in (belt.stations or {}).items()}
    positions = {place: at if at < row["transit"] else end for place, at in positions.items()}
    order = sorted(positions, key=positions.__getitem__)
    stations = [0, *map(positions.__getitem__, order), row["transit"]]
    row |= {"type": "station_belt", "loop": belt.loop, "stations": stations}
    stops = {place: number for number, place in enumerate(order, start=1)}
    _finish_carrier(context, belt.name, row, stops, _NO_STOP if stops else 1)


def table_speed(fleet: Agv) -> float:
    """The speed for which the travel times are listed."""
    return fleet.speed if isinstance(fleet.speed, int | float) else 1


def travel_times(fleet: Agv, stops: Mapping[str, int], count: Callable[[float], float]) -> Floats:
    """The time from each stop to each. Lanes are put in ticks before they are added up, so that
    ways of equal length take equal times."""
    speed = table_speed(fleet)
    return distances(fleet, list(stops), lambda length: count(length / speed))


def stop_tree(fleet: Agv, field: str, stops: Mapping[str, int]) -> expr.Expr:
    """The tree of `pick` or `drop`, with each place as its number."""

    def numbered(place: expr.Expr) -> expr.Expr:
        if isinstance(place, expr.Lookup):
            return replace(place, options=tuple(map(numbered, place.options)))
        return expr.Number(stops[place.text]) if isinstance(place, expr.Label) else place

    return numbered(value_tree(vars(fleet)[field] or 0))


def finish_fleet(context: LoweringContext, fleet: Agv, row: Row) -> None:
    stops, count = context.floor.trips(fleet).stops, context.tick.count
    row["travel"] = travel_times(fleet, stops, count)
    row |= {"speed": table_speed(fleet) / context.tick.per_unit, "home": 0}
    for field in ("pick", "drop"):
        tree = stop_tree(fleet, field, stops)
        row[field] = context.values.number(tree, FieldPath(fleet.name, field))
    _add_speeds(context, fleet, row)
    if fleet.graph and any(capacities(fleet.graph)):
        speed = table_speed(fleet)
        row["lanes"] = _lanes(fleet.graph, stops, lambda length: count(length / speed))
    _finish_carrier(context, fleet.name, row, stops, _NO_STOP)


def _add_speeds(context: LoweringContext, fleet: Agv, row: Row) -> None:
    """Those that are not the table's. Loaded and empty legs have a stream each."""
    empty = fleet.speed if fleet.empty_speed is None else fleet.empty_speed
    for key, field, speed in (
        ("loaded_speed", FieldPath(fleet.name, "speed"), fleet.speed),
        ("empty_speed", FieldPath(fleet.name, "empty_speed"), empty),
    ):
        if speed != table_speed(fleet):
            if key == "empty_speed" and fleet.empty_speed is None:
                field = FieldPath(fleet.name, "speed", "empty")
            row[key] = context.values.number(speed, field)
            listed = (length for each in fleet._table.values() for length in each.values())
            lengths = {arc.length for arc in arcs(fleet.graph)} if fleet.graph else set(listed)
            for constant in _constants(context, speed):
                for length in filter(None, lengths):
                    context.tick.count(length / constant)


def _lanes(graph: Graph, stops: Mapping[str, int], ticks: Callable[[float], float]) -> object:
    points = points_of(graph)
    listed = [(arc.lane, points[arc.end], ticks(arc.length)) for arc in arcs(graph)]
    ways = np.array([*next_arcs(graph, stops)])
    return capacities(graph), listed, ways, [points[stop] for stop in stops]
