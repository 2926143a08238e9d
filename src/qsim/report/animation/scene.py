"""The data of an animation's page: the diagram, and the film as packed columns."""

import base64
import math
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.model import Node
from qsim.model.fields.roles import Trait
from qsim.model.nodes import most_units
from qsim.report.animation.film import MOST_VISITS, Film
from qsim.report.clock import clock_of
from qsim.report.colours import STATE_COLOURS, kind_colours
from qsim.report.content.method import title
from qsim.report.diagram.layout import BOX, curve
from qsim.report.diagram.network import network_of
from qsim.report.spoken import time_scale
from qsim.report.text import printable

MOST_NODES = 120
MOST_VARIABLES = 200
_PIXELS = np.array([135, 184])  # to an inch of the layout, whose boxes are too flat for a queue
_MARGIN = 12
_NEVER = 2**32 - 1
_ACTIVITIES = {"maintained": "maintenance", "off_duty": "off duty"}


def scene(film: Film) -> dict[str, Any]:
    journal, program, model = film.journal, film.journal.program, film.journal.model
    busiest = np.bincount(film.visits["node"], minlength=len(model.nodes)).argmax()
    drawn = network_of(model, MOST_NODES, model.nodes[busiest].name)
    index = {name: at for at, name in enumerate(program.nodes)}
    size = _PIXELS * BOX
    places = {name: _PIXELS * at for name, at in drawn.layout.boxes.items()}
    curves = {link: _PIXELS * np.array(curve(drawn.layout, link)) for link in drawn.links}
    corners = [place + side * size / 2 for place in places.values() for side in (-1, 1)]
    points = np.vstack([(0, 0), *corners, *curves.values()])
    shift, reach = points.min(axis=0) - _MARGIN, points.max(axis=0) + _MARGIN
    variables = list(journal.variables.items())[:MOST_VARIABLES]
    values = {
        *film.changes["value"].tolist(),
        *film.attributes["value"].tolist(),
        *(v for _, (_, v) in variables),
    }
    gap = min(20 / max(len(film.visits), 1), 1 / 20) * (film.end - film.start)
    clock, scale = clock_of(model), time_scale(gap, model.time_unit)
    return {
        "title": printable(title(model)),
        "notes": [*_notes(film, len(drawn.nodes))],
        "start": film.start,
        "end": film.end,
        "unit": printable(model.time_unit or ""),
        "spoken": [scale.factor, printable(scale.unit)],
        "clock": clock and list(clock),
        "width": float(reach[0] - shift[0]),
        "height": float(reach[1] - shift[1]),
        "box": size.tolist(),
        "nodes": [
            _node(node, film, at, places[node.name] - shift if node.name in places else None)
            for at, node in enumerate(model.nodes)
        ],
        "links": [
            [index[link[0]], index[link[1]], link in drawn.flows, (way - shift).round(1).tolist()]
            for link, way in curves.items()
        ],
        "kinds": [
            [printable(kind), colour] for kind, colour in kind_colours(program.kinds).items()
        ],
        "states": list(STATE_COLOURS.items()),
        "activities": [_ACTIVITIES.get(name, name) for name in program.activities],
        "topics": program.topics,
        "outcomes": [name.replace("_", " ") for name in program.outcomes],
        "variables": [[cell, printable(name), repr(first)] for cell, (name, first) in variables],
        "attributes": [[at, printable(name)] for at, name in journal.attributes().items()],
        "labels": [[v, printable(text)] for v in values if (text := journal.label(v)) is not None],
        **_packed(_columns(film)),
    }


def _notes(film: Film, drawn: int) -> Iterator[str]:
    model = film.journal.model
    span = f"from {film.start:,.10g} to {film.end:,.6g} {printable(model.time_unit or '')}".rstrip()
    yield f"One run, with seed {model.run.seed}, {span}. Another seed gives another run."
    if film.is_cut:
        yield (
            f"The run goes on, but a page holds about {MOST_VISITS:,} visits, so it is cut to this "
            "window. Choose another with --from and --to."
        )
    if drawn < (visible := sum(not node.hidden for node in model.nodes)):
        yield f"Only the {drawn} nodes around the busiest are drawn, of {visible:,}."
    if (count := len(film.journal.variables)) > MOST_VARIABLES:
        yield f"Only the first {MOST_VARIABLES} variables and entries are shown, of {count:,}."


def _node(node: Node, film: Film, at: int, place: NDArray[Any] | None) -> dict[str, Any]:
    units = most_units(node) if Trait.HAS_UNITS in node._traits else 0
    return {
        "name": printable(node.name),
        "label": printable(node.label or node.name),
        "type": node.type,
        "place": None if place is None else place.round(1).tolist(),
        "units": units if math.isfinite(units) else -1,
        "shares": vars(node).get("discipline") == "sharing",
        "passed": film.passed[at].tolist(),
        "firings": int(film.firings[at]),
    }


def _columns(film: Film) -> dict[str, NDArray[Any]]:
    """Each time is given by its place among all the times, which are also the steps to take."""
    visits, changes, attributes = film.visits, film.changes, film.attributes
    ends = changes["value"][changes["topic"] == film.journal.topic["setup"]]
    moments = {name: visits[name] for name in ("entry", "start", "end", "exit")}
    moments |= {"changed": changes["time"], "given": attributes["time"]}
    times = np.unique(np.concatenate([*moments.values(), ends, [film.start, film.end]]))
    times = times[~np.isnan(times)]
    places = {
        name: np.where(np.isnan(column), _NEVER, times.searchsorted(column)).astype("<u4")
        for name, column in moments.items()
    }
    return {
        "times": times.astype("<f8"),
        **places,
        "job": visits["job"].astype("<f8"),
        **{name: visits[name].astype("<i4") for name in ("kind", "node", "unit", "outcome")},
        **{f"change_{name}": changes[name].astype("<i4") for name in ("topic", "node", "index")},
        "change_value": changes["value"].astype("<f8"),
        "owner": attributes["job"].astype("<f8"),
        "slot": attributes["index"].astype("<i4"),
        "held": attributes["value"].astype("<f8"),
    }


def _packed(columns: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    """The first bytes of all a column's numbers, then the second and so on, which deflate well."""
    planes = (c.view(np.uint8).reshape(-1, c.itemsize).T.tobytes() for c in columns.values())
    return {
        "columns": [[name, column.dtype.str[1:], len(column)] for name, column in columns.items()],
        "packed": base64.b64encode(zlib.compress(b"".join(planes))).decode(),
    }
