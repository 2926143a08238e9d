"""What is refused on loading, what is not, and what the message says."""

import pytest

import qsim as q
from tests.model.samples import mistakes, model

CREW = "type: resource, name: crew, capacity: 2"
SMALL = "type: server, name: small, service: 1, queue: 1, to: out"
FLEET = "type: agv, name: cart, speed: 1, to: out, graph: {nodes: {a: [0, 0], b: [0, 1]}, edges: "


@pytest.mark.parametrize(
    ("desk", "field", "cause"),
    [
        ("unit: 2", "unit", "did you mean 'units'"),
        ("servers: 2", "servers", "did you mean 'units'"),
        ("Units: 2, units: 3", "units", "given twice"),
        ("units: 0", "units", "at least 1"),
        ("units: 1.5", "units", "whole number"),
        ("units: true", "units", "expected a number"),
        ("units:2", "units:2", "space after the colon"),
        ("queue: 10,000", "000", "no separator"),
        ("discipline: FIFFO", "discipline", "did you mean 'fifo'"),
        ("type: sever", "type", "did you mean 'server'"),
        ("service: null", "service", "required"),
        ("service: -1", "service", "at least 0"),
        ("service: nan", "service", "finite"),
        ("service: {exponential: 1}", "service", "did you mean 'exp'"),
        ("service: {exp: {mean: 1, rate: 1}}", "service.exp", "either"),
        ("service: {uniform: [-1, 1]}", "service", "can give -1"),
        ("service: {uniform: [2, 1]}", "service.uniform", "above high"),
        ("service: {tri: [1, 5, 3]}", "service.tri", "rising"),
        ("service: {lognormal: [5]}", "service.lognormal", "[mean, sd]"),
        ("service: {gamma: [1, 2]}", "service.gamma", "by name"),
        ("service: {hyperexp: [2, 1]}", "service.hyperexp", "below the mean"),
        ("service: {mix: [[1, 0]]}", "service.mix", "positive"),
        ("service: {attr: work}", "service", "no job has an attribute 'work'"),
        ("service: {by: waiting, at: [1], values: [1]}", "service.at", "start at 0"),
        ("service: {by: waiting, at: [0], values: [1, 2]}", "service.values", "one for each"),
        ("service: {by: present, of: out, at: [0], values: [1]}", "service", "holds no jobs"),
        ("to: uot", "to", "did you mean 'out'"),
        ("to: door", "to", "cannot be sent to a source"),
        ("to: next", "to", "no kind has one"),
        ("to: [{to: out}]", "to[0].p", "required"),
        ("to: {by: kind}", "to.map", "required"),
        ("to: {leest: [out]}", "to", "did you mean 'least'"),
        ("to: {least: [desk, out], jockey: 2}", "to", "'out' has none"),
        ("initial: 3, queue: 1", "initial", "do not fit"),
        ("leaves: out", "leaves", "junction"),
        ("preempt: resume", "preempt", "discipline: priority"),
        ("discipline: sharing, setup: 1", "setup", "sharing"),
        ("discipline: sharing, renege: {after: 1}", "renege", "sharing"),
        ("discipline: sharing, needs: crew", "needs", "sharing"),
        ("discipline: sharing, on_close: pause", "on_close", "sharing"),
        ("discipline: sharing, breakdown: {mtbf: 1, mttr: 1}", "breakdown", "sharing"),
        ("units: 2, schedule: {step: 1, values: [1]}", "units", "together with 'schedule'"),
        ("schedule: {step: 1, values: [0]}", "schedule", "highest value"),
        ("shifts: {period: 24, windows: [[22, 30]]}", "shifts.windows[0]", "[22, 6]"),
        ("shifts: {windows: [[22, 6]]}", "shifts.windows[0]", "needs a period"),
        ("breakdown: {mtbf: 0, mttr: 1}", "breakdown.mtbf", "never up"),
        ("breakdown: {mtbf: 1, mttr: {attr: priority}}", "breakdown.mttr", "no job here"),
        ("needs: {resource: crew, n: 3}", "needs[0]", "never has more than 2"),
        ("needs: [crew, crew]", "needs[1]", "twice"),
        ("balk: {p: {exp: 1}}", "balk.p", "at most 1"),
        ("renege: {after: 1, to: small}", "renege.to", "unlimited room"),
        ("queue: 0, overflow: desk", "overflow", "circle of overflows"),
    ],
)
def test_a_mistake_of_a_server_names_the_node_the_field_and_the_cause(desk, field, cause):
    [mistake] = mistakes(model, desk, more=[CREW, SMALL])
    assert mistake.startswith(f"node 'desk', field '{field}': ")
    assert cause in mistake


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ("type: sink", "node number 4, field 'name': this field is required"),
        ("name: x", "field 'type': this field is required"),
        ("type: sink, name: out", "node number 3 has this name"),
        ("type: sink, name: wip", "reserved"),
        ("type: source, name: x, to: out", "one of arrival, rate, times and trace"),
        ("type: source, name: x, to: out, arrival: 1, rate: 1", "together with 'arrival'"),
        ("type: source, name: x, to: out, arrival: 1, per: 2", "together with 'arrival'"),
        ("type: source, name: x, to: out, arrival: 1, start: 2, stop: 1", "before the start"),
        ("type: source, name: x, to: out, arrival: 0", "for ever"),
        ("type: source, name: x, to: desk, arrival: 0, on_full: block", "for ever"),
        ("type: burst, name: x, to: out, count: 1, at: {attr: t}, attrs: {t: soon}", "as a number"),
        ("type: junction, name: x, to: x", "circle of junctions"),
        ("type: conveyor, name: x, to: out, length: 1, speed: 1, pitch: 2", "no item fits"),
        ("type: gate, name: x, to: out, open: false, shifts: {windows: []}", "together"),
        ("type: seize, name: x, to: out, needs: []", "at least one resource"),
        ("type: release, name: x, to: out, resources: desk", "a resource is needed"),
        ("type: combine, name: x, to: out", "either size or parts"),
        ("type: combine, name: x, to: out, size: 4, queue: 2", "never gather"),
        ("type: combine, name: x, to: out, parts: {itme: 2}", "did you mean 'item'"),
        (FLEET + "[[a, b, {oneway: true}]]}, pick: a, drop: b", "no path leads from 'b' to 'a'"),
        (FLEET + "[[a, b]]}, pick: a, drop: c", "no place 'c'"),
        (FLEET + "[[a, b]]}, pick: a, drop: {by: kind, map: {item: b}}", "field 'home'"),
    ],
)
def test_a_node_that_can_have_no_meaning_is_refused_with_the_reason(node, cause):
    [mistake] = mistakes(model, more=[node])
    assert cause in mistake


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("format: 2", "reads format 1"),
        ("nodes: []", "from 1 to"),
        ("prams: {}", "did you mean 'params'"),
        ("params: {a: $b, b: 1}", "no parameter 'b'"),
        ("run: {until: 5, warmup: 5}", "nothing to measure"),
        ("run: {until: emty}", "did you mean 'empty'"),
        ("run: {until: empty}", "node 'door': this source never ends"),
        ("run: {until: {completed: 1, at: door}}", "only a server, a delay or a sink"),
        ("scenarios: {more: {desk.unit: 2}}", "did you mean 'units'"),
        ("kinds: {a: {route: [dsek]}}", "did you mean 'desk'"),
        ("kinds: {a: {route: [{at: out, service: 1}]}}", "only a step at a server"),
        ("measures: {m: {of: wait, at: out}}", "wait is measured at"),
        ("measures: {m: {of: cycle, at: out, over: all}}", "only a measure of wait"),
        ("measures: {m: {of: wait, at: desk, kind: vip}}", "no job is of kind 'vip'"),
    ],
)
def test_a_mistake_outside_the_nodes_is_refused_with_the_reason(top, cause):
    [mistake] = mistakes(model, top=top)
    assert cause in mistake


@pytest.mark.parametrize(
    "parts",
    [
        {"desk": "queue: 0", "door": "arrival: 0, on_full: block"},
        {"door": "arrival: 0, max: 5"},
        {"desk": "service: null", "door": "attrs: {service: 3}"},
        {"desk": "service: 0"},
        {"desk": "to: {by: colour, map: {red: desk}, default: out}"},
        {"desk": "discipline: sharing, queue: 1, balk: {p: 0.1}, overflow: out"},
        {"desk": "renege: {after: 1, to: small}", "more": [SMALL + ", overflow: out"]},
        {"desk": "needs: crew, breakdown: {mtbf: 50, mttr: 1, needs: crew}", "more": [CREW]},
        {"desk": "shifts: {period: 0.3, windows: [[0.1, 0.30000000000000004]]}"},
        {"desk": "to: next", "more": ["type: delay, name: next, time: 1, to: out"]},
        {"door": "arrival: null, rate: {steps: [[0, 9, 2]]}", "top": "run: {until: empty}"},
    ],
    ids=str,
)
def test_an_unusual_model_that_has_a_meaning_runs(parts):
    assert q.run(model(**parts), until=20)["out.count"] > 0


def test_mistakes_in_fields_between_fields_and_between_nodes_come_at_once():
    found = mistakes(
        model,
        "units: 0, disipline: lifo, to: uot",
        "rate: 1",
        more=["type: server, name: idle, to: out", "type: delay, name: d, time: {attr: t}, to: d"],
        top="run: {seed: -1}",
    )
    assert sorted(mistake.partition(": ")[0] for mistake in found) == [
        "field 'run.seed'",
        "node 'd', field 'time'",
        "node 'desk', field 'disipline'",
        "node 'desk', field 'to'",
        "node 'desk', field 'units'",
        "node 'door', field 'rate'",
        "node 'idle', field 'service'",
    ]


@pytest.mark.parametrize(
    "parts",
    [
        {"desk": "service: {attr: work}", "door": "atrs: {work: 1}"},
        {"desk": "units: $c, queue: $c", "top": "params: {c: two}"},
        {"desk": "queue: -1", "door": "arrival: 0, on_full: block"},
        {"desk": "to: next", "top": "kinds: {item: {rout: [out]}}"},
        {"desk": "type: sever", "top": "scenarios: {more: {desk.units: 2}}"},
    ],
    ids=str,
)
def test_one_mistake_brings_no_false_ones_after_it(parts):
    assert len(mistakes(model, **parts)) == 1


def test_a_message_holds_no_control_characters():
    [mistake] = mistakes(model, r'to: "\e[31m\n"')
    assert mistake.isprintable()
