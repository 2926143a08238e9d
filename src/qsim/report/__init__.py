"""Results for people and for programs: tables, JSON, CSV, HTML, plots and data frames.

Each format is imported on use, since a short run takes less time than importing them all.
"""

from qsim.report.tidy import Reportable

FORMATS = ("table", "json", "csv", "html")


def render(thing: Reportable, format: str = "table") -> str:
    """The text of a report in one of the `FORMATS`, ending in a newline."""
    match format:
        case "table":
            from qsim.report.content import describe
            from qsim.report.terminal import as_text

            return as_text(describe(thing))
        case "json":
            from qsim.report.json_file import as_json

            return as_json(thing)
        case "csv":
            from qsim.report.csv_file import as_csv

            return as_csv(thing)
        case "html":
            from qsim.report.page import as_html

            return as_html(thing)
    raise ValueError(f"unknown format {format!r}; there is {', '.join(FORMATS)}")


def show(thing: Reportable) -> None:
    """Print the table on standard output, in colour if that is a terminal."""
    from qsim.report.content import describe
    from qsim.report.terminal import print_document

    print_document(describe(thing))
