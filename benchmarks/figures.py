"""Every figure of many models, seed for seed, on the working tree and on another revision.

A case is plain data, so that both sides run the same thing: `files`, the `file` that holds the
model, and perhaps a `command` line. Run as a module, this reads cases and writes their outcomes.
"""

import json
import sys
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import chdir
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from typer.testing import CliRunner

import qsim as q
from benchmarks.revisions import WORKING_TREE, Side, digest
from qsim import examples
from qsim.cli.commands import app
from tests.promises.figures import binding, differences, samples_of
from tests.properties.generator.network import numbered
from tests.properties.generator.quantities import in_unit

Case = dict[str, Any]
REPLICATIONS = 2  # the second shows that an engine starts afresh
CASES_AT_ONCE = 500


def example_cases() -> Iterator[tuple[str, Case]]:
    for name in examples.names():
        yield f"example:{name}", {"file": "m.yaml", "files": {"m.yaml": examples.text(name)}}


def file_cases(places: Iterable[Path]) -> Iterator[tuple[str, Case]]:
    """Model files, acceptance cases (`*.case.json`), and folders of acceptance cases."""
    for place in places:
        for path in sorted(place.rglob("*.case.json")) if place.is_dir() else [place]:
            if path.name.endswith(".case.json"):
                yield str(path), _acceptance_case(path)
            else:
                changed = path.stat().st_mtime_ns
                yield str(path), {"file": str(path.resolve()), "files": {}, "changed": changed}


def _acceptance_case(path: Path) -> Case:
    case = json.loads(path.read_bytes())
    file, files = case.get("file", "model.json"), case.get("files", {})
    if "model" in case:
        files[file] = json.dumps(case["model"])
    elif file not in files:
        file = str(path.parent.resolve() / file)
    command = [case.get("command", "run"), file, *case.get("args", []), "--format", "json"]
    return {"file": file, "files": files, "command": command}


def generated_cases(numbers: range) -> Iterator[tuple[str, Case]]:
    """Some generated models never end, so each has a time to fall back on."""
    for number in numbers:
        model = in_unit(numbered(number))
        until = model["run"].get("warmup", 0) + 10
        files = {"m.json": json.dumps(model)}
        yield f"model {number}", {"file": "m.json", "files": files, "or_until": until}


def compare(
    before: Side, cases: Iterable[tuple[str, Case]], tolerance: float
) -> Iterator[tuple[str, bool, list[str]]]:
    """Each case's name, whether the revision could run it, and what has changed since."""
    left = iter(cases)
    with before.results() as known:
        while batch := dict(islice(left, CASES_AT_ONCE)):
            keys = {name: f"figures {digest(json.dumps(case))}" for name, case in batch.items()}
            new = [name for name in batch if keys[name] not in known]
            for name, text in zip(new, _run(before, [batch[name] for name in new]), strict=True):
                known[keys[name]] = zlib.compress(text.encode())
            for name, text in zip(batch, _run(WORKING_TREE, [*batch.values()]), strict=True):
                then, now = json.loads(zlib.decompress(known[keys[name]])), json.loads(text)
                if "error" in then:
                    yield name, False, []
                elif "error" in now:
                    yield name, True, [now["error"]]
                else:
                    yield name, True, differences(then, now, tolerance)


def _run(side: Side, cases: Sequence[Case]) -> list[str]:
    if not cases:
        return []
    with TemporaryDirectory() as scratch:
        (file := Path(scratch, "cases.json")).write_text(json.dumps(cases), encoding="utf-8")
        return side.run(__name__, file).splitlines()


def outcome(case: Case) -> dict[str, Any]:
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name, text in case["files"].items():
            Path(name).write_bytes(text.encode())
        try:
            return _printed(case["command"]) if "command" in case else _simulated(case)
        except Exception as error:
            return {"error": repr(error)}


def _printed(command: list[str]) -> dict[str, Any]:
    done = CliRunner().invoke(app, command, catch_exceptions=False)
    if done.exit_code:
        return {"error": done.stderr}
    report = json.loads(done.stdout, object_hook=binding)
    return report | {"problems": _by_name(report.get("problems", []))}


def _simulated(case: Case) -> dict[str, Any]:
    model, options = q.load(case["file"]), {"replications": REPLICATIONS, "workers": 1}
    try:
        study = q.replicate(model, **options)
    except q.ModelError:
        if "or_until" not in case:
            raise
        study = q.replicate(model, until=case["or_until"], **options)
    fields = "kind", "nodes", "time", "replications"
    problems = [{field: getattr(each, field) for field in fields} for each in study.problems]
    return {"figures": samples_of(study), "problems": _by_name(problems)}


def _by_name(problems: list[dict[str, Any]]) -> dict[str, Any]:
    return {" ".join([each["kind"], *each["nodes"]]): each for each in problems}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for each in json.loads(Path(sys.argv[1]).read_bytes()):
        print(json.dumps(outcome(each)))
