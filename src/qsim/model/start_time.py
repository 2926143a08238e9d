"""The time of day at which a model starts. It labels axes and periods, and changes no figure."""

import datetime
import re

from qsim.expr.units import SECONDS
from qsim.model.errors import ModelError
from qsim.model.fields.numbers import SCOPE
from qsim.model.fields.validators import Validator, expected

_FACE = re.compile(r"(\d{1,2})(?:[:.]([0-5]\d)(?::([0-5]\d))?)? *(?:([ap])\.?m\.?)?", re.IGNORECASE)


def seconds_of_day(text: str) -> int | None:
    """Such as "8:00", "14:30:15" or "2 pm", as seconds after midnight."""
    if not (found := _FACE.fullmatch(text.strip())) or not (found[2] or found[4]):
        return None
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[:3])
    if hours > (12 if found[4] else 23):
        return None
    if found[4]:
        hours = hours % 12 + 12 * (found[4].lower() == "p")
    return 3600 * hours + 60 * minutes + seconds


def _read(data: object) -> str:
    text = data.isoformat("seconds") if isinstance(data, datetime.time) else data
    if not isinstance(text, str) or seconds_of_day(text) is None:
        raise expected("a time of day such as '8:00'", data)
    if (scope := SCOPE.get()) and scope.time_unit not in SECONDS:
        raise ModelError("a time of day needs a time_unit such as s, min or h")
    return text


START_TIME = Validator(_read, {"type": "string"})
