import io

import pytest

from qsim.study.running.progress import progress_bar


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal


@pytest.mark.parametrize(
    ("is_terminal", "patience", "shown"), [(True, -1, True), (False, -1, False), (True, 60, False)]
)
def test_the_bar_shows_only_on_long_work_at_a_terminal(monkeypatch, is_terminal, patience, shown):
    screen = Screen(is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr("qsim.study.running.progress._PATIENCE", patience)
    with progress_bar("Simulating") as bar:
        bar.expect(10)
        bar.advance(4)
    assert ("40%" in screen.getvalue()) == shown
