"""Saving and loading models, and the lines that their mistakes name."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qsim as q
from qsim.formats import parse_model
from tests.model.samples import everything, mistakes, model

each_format = pytest.mark.parametrize("suffix", ["yaml", "json", "toml"])
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def reloaded(original, file):
    original.save(file)
    return q.load(file)


@each_format
def test_a_saved_model_loads_equal_with_its_formulas(suffix, tmp_path):
    whole = everything()
    loaded = reloaded(whole, tmp_path / f"model.{suffix}")
    assert loaded == whole
    assert loaded.with_values({"slow": 4}) == whole.with_values({"slow": 4})


@each_format
def test_names_that_look_like_something_else_stay_text(suffix, tmp_path):
    names = ["no", "null", "~", "007", "1e3", "1.0", "8:30", "<<", "a: b", " a\tb ", "#", "é\n\x85"]
    sinks = q.Model(*map(q.Sink, names), kinds={name: {} for name in names})
    loaded = reloaded(sinks, tmp_path / f"model.{suffix}")
    assert [node.name for node in loaded.nodes] == names
    assert sorted(loaded.kinds) == sorted(names)


@each_format
@pytest.mark.parametrize("log", ["time\n1\n2\n", "time,kind,work\n1,a,\n2,,3\n"])
def test_a_trace_is_named_beside_its_file_and_carried_elsewhere(suffix, log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text(log)
    (tmp_path / "away").mkdir()
    traced = model(door="arrival: null, trace: log.csv")
    beside, away = tmp_path / f"model.{suffix}", tmp_path / "away" / f"model.{suffix}"
    assert reloaded(traced, beside) == reloaded(traced, away) == traced
    assert "times" not in beside.read_text()


FAULTY = {
    "yaml": """nodes:
        - type: source
          name: door
          arrival: {exp: -2}
          to: dsek
        - type: server
          name: desk
          Unit: 2
          service: 1""",
    "json": """{"nodes": [
        {"type": "source",
         "name": "door",
         "arrival": {"exp": -2},
         "to": "dsek"},
        {"type": "server",
         "name": "desk",
         "Unit": 2,
         "service": 1}]}""",
    "toml": """[[nodes]]
        type = "source"
        name = "door"  # [[nodes]]
        arrival.exp = -2
        to = "dsek"
        [[nodes]]
        name = "desk"
        Unit = 2
        service = 1
        type = 'server'""",
}


@each_format
def test_every_mistake_is_listed_with_file_line_node_field_and_nearest_word(suffix):
    file = f"m.{suffix}"
    assert mistakes(parse_model, FAULTY[suffix], file) == [
        f"{file}, line 4: node 'door', field 'arrival.exp.mean': must be positive, not -2",
        f"{file}, line 5: node 'door', field 'to': there is no node 'dsek'; did you mean 'desk'?",
        f"{file}, line 6: node 'desk', field 'to': this field is required",
        f"{file}, line 8: node 'desk', field 'Unit': unknown field; did you mean 'units'?",
    ]


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    model().save(tmp_path / "bank.yaml")
    assert "did you mean 'bank.yaml'" in mistakes(q.load, tmp_path / "bnak.yaml")[0]


def test_a_format_is_known_by_its_suffix(tmp_path):
    assert reloaded(model(), tmp_path / "MODEL.YML") == model()
    assert ".yaml, .yml, .json, .toml" in mistakes(q.load, tmp_path / "model.txt")[0]
    assert "not .qnp" in mistakes(model().save, tmp_path / "model.qnp")[0]


PIECES = [
    *"[]{}:,=-?&*!|>'\"#%.\\\n\t 0a",
    "nodes",
    "<<",
    "---",
    "!!int ",
    "&a ",
    "*a",
    "\\U9",
    "\0",
]


@each_format
@seeded
@given(st.integers(0, 200), st.integers(0, 9), st.lists(st.sampled_from(PIECES), max_size=6))
def test_any_damage_to_a_faulty_file_gives_a_model_error(suffix, start, length, pieces):
    text = FAULTY[suffix][:start] + "".join(pieces) + FAULTY[suffix][start + length :]
    assert mistakes(parse_model, text, f"m.{suffix}")[0].startswith(f"m.{suffix}")


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml"])
def test_saving_keeps_the_order_of_entries_that_use_those_above(suffix, tmp_path):
    attrs = {"size": {"uniform": [1, 2]}, "twice": "2 * size", "more": {"mix": [["size + 1", 1]]}}
    door = q.Source("door", arrival=1, attrs=attrs, to="out")
    variables = {"stock": {"integer": [0, 3]}, "odd": "stock % 2", "slots": [1, 2]}
    q.Model(door, q.Sink("out"), variables=variables).save(path := tmp_path / f"m.{suffix}")
    saved = q.load(path).to_dict()
    assert list(saved["nodes"][0]["attrs"]) == list(attrs)
    assert list(saved["variables"]) == list(variables)
