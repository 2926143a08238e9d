"""What keeps the whole suite quick."""

import os
import sys

import pytest

# Without cached bytecode, every process that a test starts would compile NumPy and qsim again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Use every core when no tests are named, unless -n or --pdb says otherwise."""
    is_unset = getattr(config.option, "numprocesses", 0) is None
    is_worker = hasattr(config, "workerinput")
    if is_unset and not is_worker and config.args_source != config.ArgsSource.ARGS:
        config.option.numprocesses = "auto"
        config.option.dist = "worksteal"
