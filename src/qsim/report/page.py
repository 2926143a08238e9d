"""HTML: a whole page that needs no other file, or a piece of one for a notebook."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from qsim.model import Model
from qsim.report.content import describe
from qsim.report.content.method import description
from qsim.report.text import printable
from qsim.report.tidy import Reportable, Simulated
from qsim.study.comparison import Comparison
from qsim.study.display import Plotted
from qsim.study.errors import StudyError
from qsim.study.sweeps import Sweep
from qsim.study.warmup import WarmupAdvice


def as_html(thing: Reportable) -> str:
    """Findings, plots, tables, and what is needed to repeat the result."""
    from qsim.report.reproduction import reproduction

    model = _model(thing)
    return (
        _templates()
        .get_template("page.html")
        .render(
            document=describe(thing),
            description=model and description(model),
            plots=list(_plots(thing)),
            reproduction=reproduction(thing)
            if isinstance(thing, Simulated | Comparison | Sweep)
            else None,
        )
    )


def fragment(thing: Reportable | Model) -> str:
    """Findings and tables in the notebook's own style. Nothing is run or drawn."""
    return _templates().get_template("fragment.html").render(document=describe(thing))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("qsim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["printable"] = printable
    return environment


def _model(thing: Reportable) -> Model | None:
    held = thing.scenarios[thing.base] if isinstance(thing, Comparison) else thing
    return getattr(held, "model", None)


def _plots(thing: Reportable) -> Iterator[Markup]:
    """Each plot that the result has the figures for, as SVG."""
    from qsim.report import plots

    if isinstance(thing, Simulated):
        kinds = ["network", "shares", "queues", "waits", "timeline"]
    else:
        kinds = list(thing._plots) if isinstance(thing, Plotted) else []
    for kind in kinds:
        with suppress(StudyError):
            yield Markup(getattr(plots, kind)(thing)._repr_svg_())
    if (model := _model(thing)) and not isinstance(thing, Simulated | WarmupAdvice):
        yield Markup(plots.network(model)._repr_svg_())
