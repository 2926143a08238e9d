"""Results as CSV."""

import csv
import io
import math

from qsim.report.text import spreadsheet_text
from qsim.report.tidy import Reportable, tidy


def as_csv(thing: Reportable) -> str:
    """The tidy table in full precision, with empty cells for what is undefined."""
    header, rows = tidy(thing)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in (header, *rows))
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return None if isinstance(value, float) and math.isnan(value) else value
