"""Templates come to the flat models that are written beside them here."""

import pickle
import random
import shutil
from pathlib import Path

import jsonschema
import pytest
from typer.testing import CliRunner

import qsim as q
from qsim.cli.commands import app
from qsim.formats.yaml import parse_value
from qsim.model.schema import json_schema
from tests.model.samples import mistakes

OUT = "- {type: sink, name: out}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def load(text, **files):
    """A file's name is its keyword, with `_` for the dot and `__` for a slash."""
    for name, content in {"m_yaml": text, **files}.items():
        path = Path(name.replace("__", "/").replace("_", "."))
        path.parent.mkdir(exist_ok=True)
        path.write_text(content, encoding="utf-8")
    return q.load("m.yaml")


def nodes(entries, top="", **files):
    return load(f"{top}\nnodes:\n{entries}\n{OUT}", **files).nodes[:-1]


def delays(loop, name, time, top="", **files):
    entry = f"- {{for: {loop}, type: delay, name: '{name}', time: {time}, to: out}}"
    return [(node.name, node.time) for node in nodes(entry, top, **files)]


@pytest.mark.parametrize(
    ("loop", "name", "time", "made"),
    [
        ("{i: 1..$n}", "m${i}", "$i", [("m1", 1), ("m2", 2)]),
        ("{i: -1..0}", "m${i + 2}", "3 - $i", [("m1", 4), ("m2", 3)]),
        ("{i: 3..$n}", "m${i}", "1", []),
        ("{i: [a, '007']}", "${i}", "$n", [("a", 2), ("007", 2)]),
        ("{i: [$n + 1, 1/2, 2.0]}", "m${i}", "$i", [("m3", 3), ("m0.5", 0.5), ("m2", 2)]),
        ("{i: [90 s]}", "m${i * n}", "2 * $i", [("m3", 3)]),
        ("{i: 1..2, j: 1..$i}", "m${i}${j}", "$j min", [("m11", 1), ("m21", 1), ("m22", 2)]),
        ("{n: [5]}", "m${n % 3}", "$n", [("m2", 5)]),
        ("{t: $rota}", "m${t}", "$t", [("m4", 4), ("m6", 6)]),
        ("{i: 0..len($rota) - 1}", "m${rota[i]}", "'$rota[$i] + 1'", [("m4", 5), ("m6", 7)]),
        ("{i: [1]}", "m${sum(rota)}", "'max($rota) / $total'", [("m10", 0.6)]),
        ("{d: [{exp: 2}]}", "m", "$d", [("m", q.Exp(mean=2))]),
    ],
)
def test_a_loop_makes_a_node_for_each_value(loop, name, time, made):
    top = "time_unit: min\nparams: {n: 2, rota: [4, 3 * $n], total: sum($rota)}"
    assert delays(loop, name, time, top) == made


def test_a_group_keeps_its_order_and_nests():
    group = """- for: {i: [a, b]}
  nodes:
  - {type: junction, name: '${i}', to: {cycle: ['${i}_*']}}
  - {for: {j: 1..2}, type: junction, name: '${i}_${j}', to: out}"""
    flat = "".join(
        f"- {{type: junction, name: {i}, to: {{cycle: [{i}_1, {i}_2]}}}}\n"
        + "".join(f"- {{type: junction, name: {i}_{j}, to: out}}\n" for j in (1, 2))
        for i in "ab"
    )
    assert nodes(group) == nodes(flat)


def test_a_table_is_read_as_people_save_it():
    table = "Shop floor\n\nStation;Mean time;Units;Law\n007;1,5;2;\nsaw;90 s;;{exp: 2}\n"
    entry = """- {for: s.csv, type: server, name: '${station}', service: 2 * $mean_time,
    units: $Units, setup: $law, description: '${Mean time}', to: out}"""
    flat = """- {type: server, name: '007', service: 3, units: 2, description: '1.5', to: out}
- {type: server, name: saw, service: 3, setup: {exp: 2}, description: 90 s, to: out}"""
    assert nodes(entry, "time_unit: min", s_csv=table) == nodes(flat, "time_unit: min")


def test_kinds_take_their_routes_from_a_table():
    plans = "Kind,At,Service,Remark\na,saw,2,x\nb,saw,,\na,out,,\nb,out,,\n"
    rest = "nodes:\n- {type: server, name: saw, service: 1, to: next}\n" + OUT
    flat = "kinds: {a: {priority: 1, route: [{at: saw, service: 2}, out]}, b: {route: [saw, out]}}"
    table = load(f"kinds: {{table: p.csv, a: {{priority: 1}}}}\n{rest}", p_csv=plans)
    assert table == load(f"{flat}\n{rest}")


@pytest.mark.parametrize(
    ("fields", "flat"),
    [
        ("to: {cycle: ['t*', out]}", "to: {cycle: [t2, t1, out]}"),
        ("to: {first: '*1'}", "to: {first: [t1]}"),
        (
            "to: {least: [{to: 't*', extra: 1}]}",
            "to: {least: [{to: t2, extra: 1}, {to: t1, extra: 1}]}",
        ),
        ("to: [{to: 't*', p: 2 * 1}]", "to: [{to: t2, p: 2}, {to: t1, p: 2}]"),
        ("to: {cycle: ['x*', 't*']}", "to: {cycle: ['x*', t2, t1]}"),
        ("to: out, needs: 'r*'", "to: out, needs: [ra, rb]"),
    ],
)
def test_a_pattern_stands_for_the_nodes_that_match(fields, flat):
    others = [f"{{type: sink, name: '{name}'}}" for name in ("t2", "t1", "x*", "xy")]
    others += [f"{{type: resource, name: {name}}}" for name in ("ra", "rb")]
    entry = "- {{type: server, name: a, service: 1, {}}}\n"
    rest = "".join(f"- {other}\n" for other in others)
    assert nodes(entry.format(fields) + rest) == nodes(entry.format(flat) + rest)


def test_a_flat_model_keeps_a_name_that_looks_like_a_template():
    assert nodes("- {type: sink, name: 'a${n}'}", "params: {n: 1}")[0].name == "a${n}"


CELL = """params: {time: 3, exit: nowhere, limit: $time + 1}
variables: {made: 0, h: [1, 2]}
nodes:
- {type: resource, name: crew}
- {type: source, name: spare, kind: m, attrs: {tag: crew, seen: made}, to: m}
- type: server
  name: m
  service: $time * h[0] + (1 h)
  needs: crew
  on_finish: "if made < $limit and m.waiting + $exit.waiting: made += 1; make(spare)"
  to: {by: tag, map: {m: m}, default: [{to: $exit, p: made + 1}]}
measures: {w: {of: wait, at: m}}
run: {until: 5}
"""
FLAT_CELL = """time_unit: h
variables: {left.made: 0, left.h: [1, 2]}
nodes:
- {type: resource, name: left.crew}
- {type: source, name: left.spare, kind: m, attrs: {tag: crew, seen: left.made}, to: left.m}
- type: server
  name: left.m
  service: 2 * left.h[0] + (1 h)
  needs: left.crew
  on_finish: "if left.made < 3 and left.m.waiting + m.waiting: left.made += 1; make(left.spare)"
  to: {by: tag, map: {m: left.m}, default: [{to: m, p: left.made + 1}]}
- {type: buffer, name: m, to: out}
- {type: sink, name: out}
measures: {left.w: {of: wait, at: left.m}}
"""


def test_an_included_file_has_names_of_its_own_and_is_told_the_others():
    top = """time_unit: h\nnodes:
- {include: cell.yaml, name: left, with: {time: 1 + 1, exit: m}}
- {type: buffer, name: m, to: out}\n"""
    assert load(top + OUT, cell_yaml=CELL) == load(FLAT_CELL)


def test_an_inclusion_may_have_any_name():
    cell = """nodes:
- {type: source, name: s, to: d}
- {type: delay, name: d, time: 1 + d.present, to: out}
- {type: controller, name: c, times: [0], do: 'make(s, 2)'}"""
    plant = load("nodes:\n- {include: c.yaml, name: cell 1}\n" + OUT, c_yaml=cell)
    assert q.run(plant, until=9)["cell 1.d.time.max"] == 2


NESTED = {
    "sub__line_yaml": """params: {n: 1, end: none}
nodes:
- {type: source, name: in, trace: log.csv, to: c1.m}
- {for: {i: 1..$n}, include: cell.yaml, name: 'c${i}', with: {to: 'c${i + 1}.m', time: $i}}
- {for: last.csv, include: cell.yaml, name: 'c${n + 1}', with: {to: $end, time: $time}}""",
    "sub__cell_yaml": """params: {to: none, time: 1}
variables: {jobs: 0}
nodes: [{type: delay, name: m, time: $time, on_enter: jobs += 1, to: $to}]""",
    "sub__log_csv": "time\n10\n",
    "sub__last_csv": "time\n0.5\n",
}
PLANT = """params: {n: 2, rota: [1, 2]}
scenarios: {long: {n: 4, a.c4.m.time: 0}}
nodes:
- {include: sub/line.yaml, name: a, with: {n: $n, end: c1.m}}
- {type: server, name: c1.m, service: '$rota[1]', schedule: {step: 100, values: $rota}, to: out}
- {type: sink, name: out}
run: {until: 50 * sum($rota)}
"""


def last(model):
    return q.run(model)["out.last"]


def test_changes_expand_a_model_again_and_go_on_holding():
    plant = load(PLANT, **NESTED)
    assert last(plant) == 10 + 1 + 2 + 0.5 + 2
    assert last(plant.with_values(plant.scenarios["long"])) == 10 + 1 + 2 + 3 + 0 + 0.5 + 2
    changed = plant.with_values({"a.c1.m.time": "$rota[1]", "run.seed": 2, "a.c1.jobs": 5})
    changed = changed.with_values({"n": 3, "rota.1": 7})
    assert last(changed) == 10 + 7 + 2 + 3 + 0.5 + 7
    assert (changed.run.until, changed.run.seed) == (400, 2)
    assert q.run(changed)["a.c1.jobs.now"] == 6


def test_a_sweep_over_the_number_of_nodes_is_reported_in_every_format():
    load(PLANT, **NESTED)
    for name in ("table", "json", "csv", "html"):
        arguments = ["sweep", "m.yaml", "--vary", "n=1,3", "--format", name]
        printed = CliRunner().invoke(app, [*arguments, "--require", "out.count>0"])
        assert printed.exit_code == 0, printed.output
        assert "18.5" in printed.output or name in ("table", "html")


def test_a_template_is_saved_and_stored_with_or_without_its_files(folder):
    plant = load(PLANT, **NESTED).with_values({"a.c1.m.time": 4})
    plant.save("beside.yaml")
    assert "files" not in (folder / "beside.yaml").read_text()
    twins = [q.load("beside.yaml"), pickle.loads(pickle.dumps(plant))]
    (folder / "far").mkdir()
    for suffix in ("yaml", "json", "toml"):
        plant.save(f"far/m.{suffix}")
    q.replicate(plant, replications=2).save("far/s.study")
    shutil.rmtree("sub")
    twins += [q.load(f"far/m.{suffix}") for suffix in ("yaml", "json", "toml")]
    assert twins == [plant] * 5
    for twin in (*twins, q.load_study("far/s.study").model):
        assert last(twin.with_values({"n": 3})) == 10 + 4 + 2 + 3 + 0.5 + 2


def test_a_checkpoint_of_a_template_goes_on_to_more_replications():
    plant = load(PLANT, **NESTED)
    q.replicate(plant, checkpoint="kept")
    assert q.replicate(plant, replications=3, checkpoint="kept")["out.last"].mean == 15.5


def test_a_list_can_be_indexed_as_the_model_runs():
    door = {"type": "source", "name": "door", "times": [0, 8], "to": "walk"}
    walk = {"type": "delay", "name": "walk", "time": "$rota[floor(now / 8)]", "to": "out"}
    assert (
        last(q.Model(door, walk, q.Sink("out"), params={"rota": [1, 5]}, run={"until": 20})) == 13
    )


def test_check_prints_the_flat_model(folder):
    plant = load(PLANT, **NESTED)
    printed = CliRunner().invoke(app, ["check", "m.yaml", "--expand", "--set", "n=3"])
    assert "include" not in printed.stdout
    assert load(printed.stdout) == plant.with_values({"n": 3})


def test_the_schema_accepts_templates():
    plant = load(PLANT, **NESTED)
    for data in (parse_value(PLANT + "kinds: {table: p.csv}"), plant.to_dict()):
        jsonschema.Draft202012Validator(json_schema()).validate(data)


def test_python_may_mix_nodes_with_templates():
    tills = {"for": {"i": "1..$n"}, "type": "sink", "name": "till${i}"}
    door = q.Source("door", arrival=lambda sim: 1, to={"cycle": ["till*"]})
    shop = q.Model(door, tills, params={"n": 2}).with_values({"n": 3})
    assert q.run(shop, until=9.5)["till3.count"] == 3


DELAY = "type: delay, time: 1, to: out"
BOMB = "nodes: [{include: b%d.yaml, name: a}, {include: b%d.yaml, name: b}]"


@pytest.mark.parametrize(
    ("entries", "files", "message"),
    [
        (
            "- {for: {i: 0..2}, type: delay, name: 'm${i}', time: 1 - $i, to: out}",
            {},
            "m.yaml, line 3: node 'm2', field 'time' (i = 2): must be at least 0",
        ),
        (
            "- for: {i: [a]}\n  nodes:\n  - {type: junction, name: '${i}', to: 'x${i}'}",
            {},
            "m.yaml, line 5: node 'a', field 'to' (i = 'a'): there is no node 'xa'",
        ),
        (
            "- {for: s.csv, type: delay, name: '${name}', time: $time, to: out}",
            {"s_csv": "name,time\na,1\n\nb,-1\n"},
            "line 3: node 'b', field 'time' (s.csv, row 4): must be at least 0",
        ),
        (
            f"- {{for: s.csv, name: '${{staton}}', {DELAY}}}",
            {"s_csv": "station\na\n"},
            "(s.csv, row 2): ${staton}: there is no parameter 'staton'; did you mean 'station'?",
        ),
        (
            "- {include: c.yaml, name: left}",
            {"c_yaml": "nodes:\n- {type: delay, name: m, tme: 1, time: 1, to: out}"},
            "c.yaml, line 2: node 'left.m', field 'tme' (as left): unknown field",
        ),
        ("- {include: c.yaml, name: a}", {"c_yaml": "nodes: [\n}"}, "c.yaml, line 2"),
        (
            "- {include: c.yaml, name: a, with: {sped: 1}}",
            {"c_yaml": "params: {speed: 1}\nnodes: []"},
            "field 'with.sped': c.yaml has no parameter 'sped'; did you mean 'speed'?",
        ),
        ("- {include: c.yaml, name: a}", {"c_yaml": "time_unit: h\nnodes: []"}, "model's unit"),
        ("- {include: c.yaml}", {}, "field 'name': this field is required"),
        ("- {include: none.yaml, name: a}", {}, "line 3: node number 1, field 'include'"),
        ("- {include: ../c.yaml, name: a}", {}, "does not lie beside the model or below it"),
        ("- {include: m.yaml, name: a}", {}, "in a circle: m.yaml > m.yaml"),
        (f"- {{for: none.csv, name: a, {DELAY}}}", {}, "field 'for': none.csv: there is no such"),
        (f"- {{for: 1..3, name: a, {DELAY}}}", {}, "expected a loop such as"),
        (f"- {{for: {{i: 3}}, name: a, {DELAY}}}", {}, "field 'for.i': expected a list"),
        (f"- {{for: {{i: 1..2.5}}, name: a, {DELAY}}}", {}, "whole numbers"),
        (f"- {{for: {{i: 1..2}}, name: a, {DELAY}}}", {}, "(i = 2): node number 1 has this name"),
        ("- {for: {i: [[1]]}, type: delay, name: a, time: '$i[1]', to: out}", {}, "0 to 0, not 1"),
        ("- {type: junction, name: j, to: {cycle: ['z*']}}", {}, "there is no node 'z*'"),
        (f"- {{for: {{i: 1..1e12}}, name: a, {DELAY}}}", {}, "at most 250,000 nodes"),
        (f"- {{for: {{i: 1..999, j: 1..999}}, name: a, {DELAY}}}", {}, "at most 250,000 nodes"),
        (f"- {{for: {{i: 1..9999, j: 1..$i}}, name: a, {DELAY}}}", {}, "at most 250,000 nodes"),
        ("- {for: {i: 1..99999, j: 1..99999}, nodes: []}", {}, "turns that make no nodes"),
        (
            "- {include: b0.yaml, name: a}",
            {f"b{n}_yaml": BOMB % (n + 1, n + 1) for n in range(19)}
            | {"b19_yaml": "nodes: [{type: sink, name: s}]"},
            "at most 250,000 nodes",
        ),
        (
            "- {for: {i: 1..2000}, type: split, name: 'm${i}', into: ['m*']}",
            {},
            "patterns may try and list at most",
        ),
    ],
)
def test_a_mistake_names_its_template_and_the_value_or_row(entries, files, message):
    [line] = mistakes(nodes, entries, **files)
    assert message in line


def test_one_mistake_in_a_template_is_shown_only_a_few_times():
    assert len(mistakes(nodes, "- {for: {i: 1..40}, type: sink, name: 'm${i}', to: out}")) == 3


@pytest.mark.parametrize(
    ("plans", "message"),
    [
        ("kind,at\na,out\na,owt\n", "line 1: field 'kinds.table' (p.csv, row 3): there is no node"),
        ("kind,at\na,out\n,out\n", "(p.csv, row 3): the cell under 'kind' is empty"),
        ("kind,at,servce\na,out,\n", "p.csv has no column 'service'"),
        ("kind,station\na,out\n", "p.csv has no column 'at'"),
    ],
)
def test_a_mistake_in_a_table_of_routes_names_its_row(plans, message):
    [line] = mistakes(nodes, "", "kinds: {table: p.csv}", p_csv=plans)
    assert message in line


ODD = [
    None,
    0,
    -1.5,
    True,
    "",
    "$n",
    "$rota",
    "${",
    "${n}${",
    "$rota[",
    "$rota[9]",
    "sum($rota",
    "*",
]
ODD += [
    "1..",
    "..",
    "a.csv",
    "sub",
    [],
    [[]],
    [None],
    {},
    {"for": {}},
    {"nodes": 1},
    {1: [2]},
    1e400,
]


def damaged(data, pick):
    if isinstance(data, dict | list) and data and pick.random() < 0.85:
        key = pick.choice(list(data) if isinstance(data, dict) else range(len(data)))
        copy = data.copy()
        copy[key] = damaged(data[key], pick)
        return copy
    return pick.choice(ODD)


def test_any_damage_to_a_template_gives_a_model_or_a_model_error():
    data, pick = load(PLANT, **NESTED).with_values({"a.c1.m.time": 4}).to_dict(), random.Random(1)
    refused = 0
    for _ in range(300):
        try:
            q.Model.from_dict(damaged(data, pick))
        except q.ModelError:
            refused += 1
    assert 150 < refused < 300
