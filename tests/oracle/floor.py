"""The ways that vehicles take: by a table of distances, or along the lanes of a graph."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import dist, inf


@dataclass(eq=False)
class Lane:
    ends: list  # (from, to), for each direction that it may be driven in
    length: Fraction
    capacity: float
    inside: list = field(default_factory=list)
    waiting: list = field(default_factory=list)


def lanes_of(graph):
    for a, b, *rest in graph["edges"]:
        length, options = (*rest, None, None)[:2]
        if length is None:
            length = Fraction(str(round(dist(graph["nodes"][a], graph["nodes"][b]), 15)))
        ends = [(a, b)] if options and options.get("oneway") else [(a, b), (b, a)]
        yield Lane(ends, length, (options or {}).get("capacity", inf))


def shortest_ways(lanes):
    """Between every two places, by Floyd and Warshall."""
    places = {place for lane in lanes for place in lane.ends[0]}
    way = {(a, b): 0 if a == b else inf for a in places for b in places}
    for lane in lanes:
        for ends in lane.ends:
            way[ends] = min(way[ends], lane.length)
    for via, a, b in product(places, repeat=3):
        way[a, b] = min(way[a, b], way[a, via] + way[via, b])
    return way


def listed_ways(table):
    given = {(a, b): length for a, row in table.items() for b, length in row.items()}
    staying = {(place, place): 0 for ends in given for place in ends}
    return staying | {(b, a): length for (a, b), length in given.items()} | given


def path(lanes, way, start, end):
    """The lanes of a shortest way; of several, the first listed at each place."""
    while start != end:
        lane, start = next(
            (lane, b)
            for lane in lanes
            for a, b in lane.ends
            if a == start and lane.length + way[b, end] == way[a, end]
        )
        yield lane
