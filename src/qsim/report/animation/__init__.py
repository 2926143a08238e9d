"""A run replayed on its diagram, as one page that needs no other file."""

import base64
import hashlib
import html
from os import PathLike

from markupsafe import Markup

from qsim.formats import whole_file
from qsim.report.animation.film import record
from qsim.report.animation.scene import scene
from qsim.report.page import templates
from qsim.study.errors import StudyError
from qsim.study.journal import Journal
from qsim.study.running.plan import read_time

_SCRIPTS = ("film.js", "stage.js", "panels.js", "player.js")


class Animation:
    """A replay, which a notebook shows and `save` writes."""

    def __init__(self, journal: Journal, start: float | str, end: float | str | None) -> None:
        model = journal.model
        first = read_time(start, model, "the start")
        last = None if end is None else read_time(end, model, "the end")
        if not 0 <= first < (float("inf") if last is None else last) or last == float("inf"):
            raise StudyError("an animation must start at 0 or later, and end after it starts")
        data, environment = scene(record(journal, first, last)), templates()
        assert environment.loader is not None
        sources = (
            environment.loader.get_source(environment, f"animation/{n}")[0] for n in _SCRIPTS
        )
        script = "\n".join(sources).replace("\r\n", "\n")  # as a browser reads it, for the digest
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        page = environment.get_template("animation/page.html")
        self._html = page.render(data=data, script=Markup(script), digest=digest)
        self._height = 330 + min(data["height"], 700)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page, which opens in any browser and can be mailed."""
        with whole_file(path, "wb") as file:
            file.write(self._html.encode())

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {self._height:.0f}px; border: 0"
        page = html.escape(self._html)
        frame = f'title="Animation" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return f"<Animation of {len(self._html) / 1e6:.1f} MB>"
