import subprocess
import sys

import pytest

from qsim.formats import whole_file


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    file = tmp_path / "out.txt"
    file.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(file) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes, and links need rights")
def test_writing_through_a_link_keeps_the_link_and_the_permissions(tmp_path):
    file, link = tmp_path / "out.txt", tmp_path / "link.txt"
    file.touch(mode=0o600)
    link.symlink_to(file)
    with whole_file(link) as stream:
        stream.write("né\n")
    assert link.is_symlink()
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"n\xc3\xa9\n", 0o600)


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    file = tmp_path / "missing" / "out.txt"
    with pytest.raises(FileNotFoundError) as caught, whole_file(file):
        pass
    assert caught.value.filename == str(file)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_sigterm_leaves_no_temporary_file(tmp_path):
    script = (
        "import signal; from qsim.formats import whole_file\n"
        "with whole_file('out.txt'): signal.raise_signal(signal.SIGTERM)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -15
    assert not list(tmp_path.iterdir())
