import subprocess
import sys

import pytest

import qsim as q
from tests.model.samples import line, mistakes, model


@pytest.mark.parametrize(
    ("parts", "limit"),
    [
        ({"desk": "units: 1000001"}, "at most 1,000,000"),
        ({"desk": "initial: 2e9"}, "at most 1,000,000,000"),
        ({"desk": "service: 1e101"}, "at most 1e+100"),
        ({"top": "run: {replications: 2e9}"}, "at most 1,000,000,000"),
        (
            {"more": ["type: conveyor, name: b, length: 1e10, pitch: 1, speed: 1, to: out"]},
            "1,000,000,000 slots",
        ),
        (
            {
                "more": [
                    f"type: server, name: {n}, units: 1e6, service: 1, to: 0" for n in range(10)
                ]
            },
            "10,000,000 units",
        ),
    ],
)
def test_a_number_past_its_limit_is_refused_with_the_limit(parts, limit):
    [mistake] = mistakes(model, **parts)
    assert limit in mistake


def test_too_many_nodes_are_refused_before_any_is_read():
    [mistake] = mistakes(q.Model.from_dict, {"nodes": [None] * 250_001})
    assert "250,000 nodes" in mistake


def test_too_many_kinds_at_too_many_nodes_are_refused():
    data = line()
    data["nodes"][0]["kind"] = {"choice": dict.fromkeys(range(500), 1)}
    data["nodes"] += [q.Sink(f"exit {n}") for n in range(499)]
    assert "500 kinds at 501 servers and sinks" in mistakes(q.Model.from_dict, data)[0]


def test_only_the_first_fifty_mistakes_are_listed():
    found = mistakes(q.Source, "door", times=["x"] * 1000, to="out")
    assert found[50:] == ["Stopped after 50 faults."]


def test_data_that_holds_itself_is_refused():
    route = {}
    route["first"] = [route]
    assert "nested more than 50" in mistakes(q.Junction, "hall", to=route)[0]


def test_an_endless_range_is_refused_before_it_is_walked():
    assert "10,000,000 entries" in mistakes(q.Source, "door", times=range(10**30), to="out")[0]


ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
OVERSIZED = {
    "long.yaml": (lambda: "#" * (4 * 2**20 + 1), "at most 4 MB"),
    "aliases.yaml": (lambda: "a0: &a0 x\n" + ALIASES, "aliases may repeat at most 1,000,000"),
    "brackets.yaml": (lambda: "[" * 10**6, "nested more than 50"),
    "dashes.yaml": (lambda: "- " * 10**6, "nested more than 50"),
    "brackets.json": (lambda: "[" * 10**6, "nested more than 50"),
    "wide.json": (lambda: "[" + "[]," * 6_000_000 + "0]", "10,000,000 entries"),
    "digits.json": (lambda: "9" * 10**6, "too many digits"),
    "brackets.toml": (lambda: "a = " + "[" * 10**6, "nested more than 50"),
    "dots.toml": (lambda: "a." * 10**6 + "a = 1", "nested more than 50"),
}
LOAD_UNDER_CAPS = """
import resource, sys
import qsim as q
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 300 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for file in sys.argv[1:]:
    try:
        q.load(file)
    except q.ModelError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_oversized_files_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    for name, (text, _) in OVERSIZED.items():
        (tmp_path / name).write_text(text())
    command = [sys.executable, "-c", LOAD_UNDER_CAPS, *(tmp_path / name for name in OVERSIZED)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for message, (name, (_, limit)) in zip(
        done.stdout.splitlines(), OVERSIZED.items(), strict=True
    ):
        assert name in message
        assert limit in message
