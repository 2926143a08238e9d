"""Small models to try one field in, and a large one that uses every node and form."""

import pytest

import qsim as q
from qsim.formats.yaml import parse_value


def line(desk="", door="", more=(), top=""):
    """The data of door -> desk -> out. Each argument is YAML that adds or replaces fields."""

    def fields(text):
        return parse_value(f"{{{text}}}")

    return {
        "nodes": [
            {"type": "source", "name": "door", "arrival": 2, "to": "desk", **fields(door)},
            {"type": "server", "name": "desk", "service": 1, "to": "out", **fields(desk)},
            {"type": "sink", "name": "out"},
            *map(fields, more),
        ],
        **fields(top),
    }


def model(*args, **parts):
    return q.Model.from_dict(line(*args, **parts))


def mistakes(function, *args, **arguments):
    """The lines of the error that a call must raise."""
    with pytest.raises(q.ModelError) as caught:
        function(*args, **arguments)
    return str(caught.value).splitlines()


EVERYTHING = """
name: Everything
description: "Two lines,\\nand a 'quote'"
time_unit: min
params: {c: 2, slow: 90 s, slower: 2 * $slow}
scenarios:
  wide: {c: 3, desk.queue: null, desk.renege: {after: 5, to: null}}
  same: {}
kinds:
  a: {priority: 1, attrs: {size: {uniform: [1, 2]}}, route: [{at: cell, service: 1}, wait, out]}
  b: {route: [{at: cell, service: {exp: {rate: 2}}}, out]}
measures:
  level: {of: wait, at: [desk, cell], kind: a, over: all, percentiles: [90], within: [20 s]}
nodes:
  - {type: resource, name: crew, schedule: {step: 1 h, values: [2, 1], repeat: false}}
  - {type: resource, name: tool, capacity: $c, overtake: false, preempt: resume}
  - type: source
    name: door
    rate: {period: 1 d, steps: [["0:00", "8:30", 3]]}
    per: 1 h
    rate_factor: {gamma: {mean: 1, sd: 0.1}}
    batch: {poisson: 2}
    max: 50
    on_full: block
    kind: {choice: {a: 1, b: 3}}
    attrs: {size: 1, code: "007", patience: 10 min}
    to: hall
  - {type: source, name: list, times: [3, 1], kind: b, to: next}
  - {type: burst, name: crowd, count: 3, at: {weibull: [2, 5]}, kind: a, to: next}
  - type: junction
    name: hall
    to: {by: waiting, of: desk, at: [0, 3], values: [desk, {cycle: [desk, {first: [belt, "no"]}]}]}
  - type: server
    name: desk
    units: $c
    queue: 5
    leaves: hall
    discipline: priority
    preempt: restart
    service:
      mix: [[$slower, 1], [{by: kind, map: {a: {attr: size}}, default: {tri: [1, 2, 4]}}, 2]]
    setup: {by: previous, map: {}, default: {erlang: [2, 1]}}
    shifts: {period: 1 d, windows: [["22:00", "6:00"]]}
    on_close: finish
    breakdown: {mtbf: {hyperexp: [50, 60]}, mttr: {normal: [2, 1]}, clock: busy, needs: crew}
    needs: [{resource: tool, n: 1, priority: {attr: priority}}]
    renege: {after: {attr: patience}, to: out}
    balk: {p: 0.1}
    overflow: out
    to: [{to: hold, p: 1/3}, {to: {least: [belt, {to: "no", extra: 1}], count: present}, p: 2/3}]
  - type: server
    name: cell
    schedule: {steps: [[0, null, 2]]}
    discipline: {lowest: size}
    set: {size: {empirical: [[1, 1], [2, 3]]}}
    to: next
  - {type: delay, name: wait, time: {lognormal: [2, 1]}, to: next}
  - {type: conveyor, name: belt, length: 3, speed: 1, pitch: 0.5, to: cart}
  - type: agv
    name: cart
    graph:
      nodes: {p: [0, 0], q: [3, 4], r: [3, 0]}
      edges: [[p, q], [q, r, {oneway: true}], [r, p, 7, {oneway: true}]]
    speed: 5
    pick: {by: kind, map: {a: p}, default: q}
    drop: r
    home: p
    load: {const: 1}
    to: out
  - {type: gate, name: "no", open: true, queue: 2, to: rack}
  - {type: buffer, name: rack, queue: 3, to: out}
  - {type: seize, name: hold, needs: crew, to: fork}
  - {type: split, name: fork, into: [meet, meet]}
  - {type: join, name: meet, to: free}
  - {type: release, name: free, resources: [crew], to: pack}
  - {type: combine, name: pack, parts: {a: 1, b: 2}, timeout: 30, kind: box, to: unpack}
  - {type: separate, name: unpack, to: out}
  - {type: sink, name: out}
  - {type: controller, name: clock, every: 1 h, do: hours += 1}
variables: {hours: 0}
run: {until: 1 d, warmup: 1 h, replications: 2, seed: 7}
"""


def everything():
    return q.Model.from_dict(parse_value(EVERYTHING))


def fields_in(piece):
    """The name and the schema of each field in a piece of JSON Schema."""
    if isinstance(piece, dict):
        yield from piece.get("properties", {}).items()
    if isinstance(piece, dict | list):
        for inner in piece.values() if isinstance(piece, dict) else piece:
            yield from fields_in(inner)
