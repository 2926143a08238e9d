import json
from typing import NamedTuple

import pytest

from qsim.cli import main

DESK = """\
params: {c: 1}
scenarios:
  two: {c: 2}
  slow: {desk.service: {exp: 1.5}}
nodes:
  - {type: source, name: door, arrival: {exp: 2}, to: desk}
  - {type: server, name: desk, units: $c, service: {exp: 1}, to: out}
  - {type: sink, name: out}
run: {until: 200, replications: 5}
"""


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, which holds desk.yaml."""
    (tmp_path / "desk.yaml").write_text(DESK)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def qsim(monkeypatch, capsys):
    """Runs a command line, split at spaces, in this process."""

    def call(line):
        monkeypatch.setattr("sys.argv", ["qsim", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return Done(stop.value.code, *capsys.readouterr())

    return call
