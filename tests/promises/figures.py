"""A model's figures for fixed seeds, and how two sets of them differ.

Only the public interface is used, so this also runs on earlier releases.
"""

import math
import warnings

import qsim as q

ROUNDING = 1e-9  # relative
NOUGHT = 1e-12  # what is left of a difference that should be zero
FREE_TO_CHANGE = {"version", "message", "notes", "warnings"}


def figures_of(model, replications):
    """For each metric, its value in each replication and then over all of them."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        study = q.replicate(model, replications=replications, workers=1)
    return samples_of(study)


def samples_of(study):
    return {name: [*study.samples(name).tolist(), study[name].pooled] for name in study}


def binding(data):
    """An object of a JSON report, without the keys that a later version may reword."""
    return {key: value for key, value in data.items() if key not in FREE_TO_CHANGE}


def differences(then, now, tolerance=ROUNDING):
    """The leaves of `then` that `now` lacks or has changed, as text. What it adds is no fault."""
    return list(_differences(then, now, tolerance, ""))


def _differences(then, now, tolerance, path):
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from _differences(value, now[key], tolerance, f"{path}/{key}")
            else:
                yield f"{path}/{key} is missing"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from _differences(*pair, tolerance, f"{path}/{index}")
    elif then != now and not _is_close(then, now, tolerance):
        yield f"{path} was {then!r} and is {now!r}"


def _is_close(then, now, tolerance):
    if not (isinstance(then, int | float) and isinstance(now, int | float)):
        return False
    if math.isnan(then):
        return math.isnan(now)
    return math.isclose(then, now, rel_tol=tolerance, abs_tol=NOUGHT if tolerance else 0)
