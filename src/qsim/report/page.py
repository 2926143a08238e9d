"""HTML: a whole page that needs no other file, or a piece of one for a notebook."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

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
from qsim.study.optimizing.result import Optimization
from qsim.study.warmup import WarmupAdvice

if TYPE_CHECKING:
    from qsim.report.plots.canvas import Plot

_OF_A_RUN = ("network", "lead_time", "shares", "queues", "waits", "timeline")


class Picture(NamedTuple):
    """A plot as SVG, and one of the first screen also laid out for a phone."""

    wide: Markup
    narrow: Markup | None


def as_html(thing: Reportable) -> str:
    """The answer, then findings, plots and tables, and what is needed to repeat the result."""
    from qsim.report.reproduction import reproduction

    model, document = _model(thing), describe(thing)
    leading, following = _drawings(thing, document.answer.plots)
    return (
        templates()
        .get_template("page.html")
        .render(
            document=document,
            description=model and description(model),
            leading=list(_pictures(leading, for_phones=True)),
            plots=list(_pictures(following, for_phones=False)),
            reproduction=reproduction(thing),
        )
    )


def fragment(thing: Reportable | Model) -> str:
    """Findings and tables in the notebook's own style. Nothing is run or drawn."""
    return templates().get_template("fragment.html").render(document=describe(thing))


@cache
def templates() -> Environment:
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


Drawing = Callable[[], "Plot"]


def _drawings(thing: Reportable, first: Sequence[str]) -> tuple[list[Drawing], list[Drawing]]:
    """The plots of the first screen, and the others."""
    from qsim.report import plots

    kinds = thing._plots if isinstance(thing, Plotted) else ()
    kinds = _OF_A_RUN if isinstance(thing, Simulated) else kinds
    leading: list[Drawing] = [partial(getattr(plots, kind), thing) for kind in first]
    rest: list[Drawing] = [partial(getattr(plots, k), thing) for k in kinds if k not in first]
    if isinstance(thing, Optimization):
        leading.append(partial(plots.periods, thing._shown.metrics, thing.requirements))
        rest.append(partial(plots.network, thing._shown.metrics))
    elif (model := _model(thing)) and not isinstance(thing, Simulated | WarmupAdvice):
        rest.append(partial(plots.offered_network, model))
    return leading, rest


def _pictures(drawings: Sequence[Drawing], *, for_phones: bool) -> Iterator[Picture]:
    """Those that the result has the figures for."""
    for draw in drawings:
        with suppress(StudyError):
            wide = Markup((plot := draw())._repr_svg_())
            yield Picture(
                wide, Markup(plot._repr_svg_()) if for_phones and plot._narrow() else None
            )
