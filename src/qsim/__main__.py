"""`python -m qsim` is the command `qsim`."""

from qsim.cli import main

if __name__ == "__main__":
    main()
