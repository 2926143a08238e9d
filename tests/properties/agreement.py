"""When two sets of figures count as the same."""

from math import isnan, nan

EXACT = 1e-12
PERCENTILE = 0.005


def assert_identical(ours, theirs):
    different = {
        name: (x, theirs[name]) for name, x in ours.items() if repr(x) != repr(theirs[name])
    }
    assert not different, different


def assert_close(run, expected, *, unit=1, tolerance=EXACT):
    """`expected` is in a time unit in which all of the run's times are `unit` times as large.

    Counts must be equal. A time is a difference of two readings of the clock, so the tolerance is
    relative to the clock too.
    """
    end, different = run.figures["run.time"], {}
    for figure in run.program.figures:
        ours, theirs = run.figures[figure.name], expected[figure.name]
        if ours == theirs and unit == 1:
            continue
        theirs = nan if theirs is None else float(theirs)
        theirs /= {"time": unit, "rate": 1 / unit}.get(figure.unit, 1)
        allowed = tolerance * max(abs(theirs), end if figure.unit == "time" else 1)
        allowed += PERCENTILE * figure.percentile * (2 if unit != 1 else 1) * abs(theirs)
        if not (abs(ours - theirs) <= allowed or (isnan(ours) and isnan(theirs))):
            different[figure.name] = ours, theirs
    assert not different, different
