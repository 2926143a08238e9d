import signal
import subprocess
import sys

import pytest

# Says when the run is under way, so that the signal cannot come too early.
ANNOUNCING = """
import os, signal, threading
from qsim.cli import main
from qsim.study.running.progress import ProgressBar
def announce(bar, done):
    ProgressBar.advance = lambda bar, done: None
    os.write(1, b"running")
    is_running.set()
ProgressBar.advance = announce
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
is_running = threading.Event()
def relay():
    is_running.wait()
    os.read(0, 1)
    signal.raise_signal(signal.SIGINT)
if os.name == "nt":  # one process cannot signal another, and Ctrl-C comes on a thread of its own
    threading.Thread(target=relay, daemon=True).start()
main()
"""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run missing.yaml", "missing.yaml"),
        ("run example:bnak", "bank"),
        ("run desk.yaml --set desk.unit=2", "units"),
        ("run desk.yaml --set desk.units", "--set"),
        ("run desk.yaml --set c={", "--set"),
        ("run desk.yaml --set c=1 --set c=2", "twice"),
        ("run desk.yaml --until soon", "until"),
        ("run desk.yaml --until=", "expected a time"),
        ("run desk.yaml --warmup 200", "warmup"),
        ("run desk.yaml --replications 2.5", "whole number"),
        ("run desk.yaml --replications 1e8", "--metrics"),
        ("run desk.yaml --workers 0", "workers"),
        ("run desk.yaml --metrics desk.wiat.mean", "desk.wait.mean"),
        ("run desk.yaml --precision out.count=fine", "share"),
        ("run desk.yaml --precision out.count=5", "2%"),
        ("run desk.yaml --format xml", "json"),
        ("run desk.yaml --output nowhere/out.txt", "no folder"),
        ("run desk.yaml --output ./desk.yaml", "written over"),
        ("run desk.yaml --output a.csv --log a.csv", "a file of their own"),
        ("run desk.yaml --series wip --grid [1h,2h]", "time_unit"),
        ("run desk.yaml --log visits.txt", ".parquet"),
        ("run desk.yaml --checkpoint desk.yaml", "desk.yaml"),
        ("run desk.yaml --set door.arrival=0.01 --max-jobs 100", "100"),
        ("sweep desk.yaml --vary c=1..9e9", "100,000"),
        ("sweep desk.yaml --vary c=0..2", "units"),
        ("sweep desk.yaml --vary door.arrival=2,0.01 --max-jobs 99", "for door.arrival=0.01"),
        ("compare desk.yaml tow", "did you mean 'two'"),
        ("compare desk.yaml --set door.arrival=1.2 --until 1e4 --max-jobs 300", "'slow'"),
        ("solve desk.yaml --set door.arrival.mean=0.5", "desk"),
    ],
)
def test_bad_input_gets_status_two_and_a_message(qsim, line, words):
    done = qsim(line)
    assert (done.status, done.out) == (2, "")
    assert words in done.err


def test_a_failed_run_leaves_the_output_file_as_it_was(qsim, folder):
    (folder / "out.json").write_text("earlier")
    assert qsim("run desk.yaml --max-jobs 1 --output out.json").status == 2
    assert {path.name for path in folder.iterdir()} == {"desk.yaml", "out.json"}
    assert (folder / "out.json").read_text() == "earlier"


def test_a_message_cannot_steer_the_terminal(qsim):
    assert "\x1b" not in qsim("run \x1b[2J.yaml").err


@pytest.mark.parametrize("flag", ["--workers=1", "--workers=3", "--batches=5"])
def test_ctrl_c_ends_a_run_that_would_take_hours(folder, flag):
    flags = ["--until", "1e12", flag, "--output", "out.json"]
    command = [sys.executable, "-c", ANNOUNCING, "run", "desk.yaml", *flags]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        try:
            assert process.stdout.read(7) == b"running"
            if sys.platform != "win32":
                process.send_signal(signal.SIGINT)
            _, errors = process.communicate(b"now", timeout=30)
        finally:
            process.kill()
    assert (process.returncode, errors) == (130, b"")
    assert not (folder / "out.json").exists()


def test_a_plain_run_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "qsim", "run", "desk.yaml"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in imported
    assert not imported & {"scipy", "matplotlib", "pandas", "jinja2", "distributed"}


INTERRUPTED_IMPORT = """
import signal, sys
class Finder:
    def find_spec(self, name, *_):
        if name == "numpy":
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Finder())
signal.signal(signal.SIGINT, signal.default_int_handler)
from qsim.cli import main
main()
"""


def test_ctrl_c_during_the_imports_gives_no_traceback():
    command = [sys.executable, "-c", INTERRUPTED_IMPORT, "run", "desk.yaml"]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
