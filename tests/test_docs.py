"""Run every example in the README and the manual.

The blocks of a page run in order, in one scratch folder and one Python namespace:

- a block whose fence has title="NAME" is saved under that name, and loaded if it is a model;
- a yaml block without a title must be a whole model;
- a python block is executed;
- in a sh block, each qsim command must exit with status 0;
- a text block is output: its lines must be, in order, among those that the block before printed.
"""

import io
import os
import re
import subprocess
import sysconfig
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import qsim as q

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MODEL_LANGUAGES = {"yaml", "json", "toml", "qnp"}
PRINTED = "the last output"
QSIM_COMMAND = re.compile(r"^(?:.*\buv run (?:--\S+ )*)?(qsim .*)", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def run_commands(script, place):
    """Returns what they printed."""
    printed = ""
    for command in QSIM_COMMAND.findall(script.replace("\\\n", " ")):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True
        )
        assert done.returncode == 0, f"{place}: {command}\n{done.stderr}"
        printed += done.stderr + done.stdout
    return printed


def assert_was_printed(shown, printed, place):
    rest = iter(line.strip() for line in printed.splitlines())
    for line in filter(None, map(str.strip, shown.splitlines())):
        assert line in rest, f"{place}: {line!r} is not in\n{printed}"


def run_block(block, page, namespace):
    language, _, options = block.info.partition(" ")
    line = block.map[0] + 1
    title = re.search(r'title="(.+)"', options)
    if title or language == "yaml":
        file = Path(title[1] if title else f"line-{line}.yaml")
        file.write_text(block.content, encoding="utf-8")
        if language in MODEL_LANGUAGES:
            q.load(file)
    elif language == "python":
        # The padding makes a traceback point at the line of the page.
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile("\n" * line + block.content, page, "exec"), namespace)
        namespace[PRINTED] = printed.getvalue()
    elif language == "sh":
        namespace[PRINTED] = run_commands(block.content, f"{page.name}:{line}")
    elif language == "text":
        assert_was_printed(block.content, namespace.get(PRINTED, ""), f"{page.name}:{line}")


@each_page
def test_every_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("MPLBACKEND", "agg")
    namespace = {"__name__": "__main__"}
    for token in tokens(page):
        if token.type == "fence":
            run_block(token, page, namespace)


@each_page
def test_every_link_and_picture_exists(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    addresses = [token.attrGet("href") or token.attrGet("src") for token in inline]
    files = [address.partition("#")[0] for address in addresses if address and ":" not in address]
    assert [file for file in files if not (page.parent / file).exists()] == []
