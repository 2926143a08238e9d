"""All that is public, as lines of `entry: item, item...`. Run as a module, it prints the record.

Arguments that may be given by position are numbered, so that their order is held too.
"""

import csv
import dataclasses
import inspect
import json
from pathlib import Path

from typer.main import get_command

import qsim as q
from qsim import examples
from qsim.cli.commands import app
from qsim.model.fields.part import Part
from qsim.report import render
from qsim.study.checking import check_model
from qsim.study.running.plan import Plan
from qsim_core.calendar import Calendar
from qsim_core.level import TimeAverage
from qsim_core.streams import Stream
from qsim_core.tally import Tally

WORKS = Path(__file__).parent / "format-1" / "works.yaml"
MADE_BY_USERS = (q.Estimate, q.Model, q.Simulation)
NAMED_BY_MODELS = (
    "figures",
    "parameters",
    "value",
    "metrics",
    "series",
    "precision",
    "values",
    "scenarios",
    "differences",
    "differences.*",
)


def surface():
    """The items of each entry."""
    results = _results()
    return _python(results) | _command_line() | _metrics() | _reports(results)


def as_text(entries):
    return "".join(f"{entry}: {', '.join(items)}\n" for entry, items in entries.items())


def from_text(text):
    lines = (line.partition(": ") for line in text.splitlines())
    return {entry: items.split(", ") for entry, _, items in lines}


def _results():
    """What each command gives, with all its optional parts."""
    model = q.Model(
        q.Source("door", arrival=q.Exp(mean=1), to="desk"),
        q.Server("desk", service=q.Exp(mean=1), queue=1, to="out"),
        q.Sink("out"),
        run={"until": 50, "replications": 3},
    )
    return {
        "run": q.replicate(model, series="wip", precision={"out.count": 0.5}),
        "compare": q.compare({"base": model, "other": model}),
        "sweep": q.sweep(model, {"desk.units": [1]}, require="out.count>0"),
        "optimize": q.optimize(model, {"desk.units": [1, 2]}, maximize="out.count", budget=800),
        "sensitivity": q.sensitivity(model, metrics="out.count"),
        "warmup": q.suggest_warmup(model),
        "solve": q.solve(model),
        "check": check_model(model),
        "fit": q.fit([1, 2, 4, 8], family="exp"),
        "fit --arrivals": q.fit(examples._log("pharmacy-log"), arrivals="Joined"),
        "validate": q.validate(model, q.run(model).log.to_frame(), replications=5),
    }


def _python(results):
    study, sweep = results["run"], results["sweep"]
    returned = [
        study.settings,
        study.problems[0],
        study.log,
        study.series["wip"],
        results["compare"].differences["other"]["out.count"],
        sweep.best,
        sweep.requirements[0],
        results["optimize"],
        results["optimize"].best,
        results["sensitivity"],
        results["sensitivity"].effects["desk.service"]["out.count"],
        study.animate(),
        results["warmup"],
        results["solve"],
        results["fit"],
        results["fit"].best,
        results["fit --arrivals"],
        results["validate"],
        results["validate"].figures["desk.completed"],
    ]
    exported = [getattr(q, name) for name in q.__all__ if not name.startswith("_")]
    entries = {"qsim": q.__all__, "**options": [each.name for each in dataclasses.fields(Plan)]}
    for thing in (*exported, *map(type, returned), Calendar, Stream, Tally, TimeAverage):
        if inspect.isclass(thing):
            entries |= _class(thing)
        else:
            entries[f"{thing.__name__}()"] = _arguments(thing)
    return {entry: items for entry, items in entries.items() if items}


def _class(cls):
    ours = [each for each in cls.__mro__ if each.__module__.startswith("qsim")]
    members = {name for each in ours for name in vars(each)}
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    members |= {field.name for field in fields}
    public = sorted(name for name in members if not name.startswith("_"))
    entries = {cls.__name__: public}
    if issubclass(cls, Part):
        entries[f"{cls.__name__}()"] = [_field(field) for field in fields if field.name in public]
    elif cls in MADE_BY_USERS:
        entries[f"{cls.__name__}()"] = _arguments(cls)
    for name in public:
        if callable(member := getattr(cls, name, None)):
            entries[f"{cls.__name__}.{name}()"] = _arguments(member)
    return entries


def _arguments(function):
    parameters = inspect.signature(function).parameters.values()
    items = []
    for position, each in enumerate((each for each in parameters if each.name != "self"), 1):
        text = str(each.replace(annotation=each.empty, default=each.empty))
        if each.default is not each.empty:
            text += "=" + _plain(each.default)
        items.append(f"{position} {text}" if each.kind == each.POSITIONAL_OR_KEYWORD else text)
    return items


def _field(field):
    default = "" if field.default is dataclasses.MISSING else "=" + _plain(field.default)
    return ("" if field.kw_only else "1 ") + field.name + default


def _plain(default):
    return repr(default) if isinstance(default, str | int | float | None) else "..."


def _command_line():
    group = get_command(app)
    commands = {f"qsim {name}": command for name, command in group.commands.items()}
    return {
        f"$ {name}": [flag for each in command.params for flag in each.opts]
        for name, command in {"qsim": group, **commands}.items()
    }


def _metrics():
    """The names for a model that has every type of node, and for one of its kinds."""
    study = q.replicate(q.load(WORKS), replications=1, series="*", grid=[0])
    entries = {"series": list(study.series)}
    for name in study:
        if ".kinds." not in name or ".kinds.rush." in name:
            owner, _, figure = name.partition(".")
            entries.setdefault(f"metrics of {owner}", []).append(figure)
    return entries


def _reports(results):
    entries = {}
    for command, result in results.items():
        entries[f"csv of {command}"] = next(csv.reader(render(result, "csv").splitlines()))
        keys = _keys(json.loads(render(result, "json")))
        entries[f"json of {command}"] = list(dict.fromkeys(keys))
    return entries


def _keys(data, prefix=""):
    """The paths to the leaves, with * for a key that comes from the model."""
    if isinstance(data, list) and data:
        yield from _keys(data[0], prefix)
    elif isinstance(data, dict):
        is_named = prefix.removesuffix(".").endswith(NAMED_BY_MODELS)
        for key, value in data.items():
            yield from _keys(value, f"{prefix}{'*' if is_named else key}.")
    else:
        yield prefix.removesuffix(".")


if __name__ == "__main__":
    print(as_text(surface()), end="")
