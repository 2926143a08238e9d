"""`via`: whether a job is carried on its way to a node, and by whom."""

from typing import NamedTuple

from .jobs import Fault


class Trip(NamedTuple):
    pick: str
    destination: object


def place_of(node):
    return node.spec.get("place", node.name)


def carrier_of(origin):
    return origin.plant.nodes[origin.spec["via"]]


def only_chooses(origin, node):
    is_plain_junction = node.spec.get("type") == "junction" and "via" not in node.spec
    return is_plain_junction and place_of(node) not in carrier_of(origin).known_places


def is_carried(origin, destination):
    known = carrier_of(origin).known_places
    if place_of(destination) == place_of(origin):
        return False
    if not known or place_of(destination) in known:
        return True
    if destination.spec["type"] != "sink":
        raise Fault(f"{destination.name} is at no place")
    return False
