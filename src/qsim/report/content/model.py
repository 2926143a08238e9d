"""A model's parts, as a notebook shows them."""

from qsim.model import Model
from qsim.report.content import method
from qsim.report.content.columns import MOST_NODES
from qsim.report.document import Cell, Document, Finding, Row, Table
from qsim.report.text import as_data, as_typed, counted, shortened

_LONGEST_FIELD = 60
_LONGEST_LINE = 2000


def describe_model(described: Model) -> Document:
    rows = []
    for node in described.nodes[: 2 * MOST_NODES]:
        written = as_data(node)
        fields = (
            f"{key}: {shortened(as_typed(value), _LONGEST_FIELD)}"
            for key, value in written.items()
            if key not in ("name", "type")
        )
        rows.append(Row([Cell(node.name), Cell(node.type), Cell(", ".join(fields))]))
    hidden = len(described.nodes) - len(rows)
    notes = [f"And {counted(hidden, 'more node')}."] * (hidden > 0)
    return Document(
        method.title(described),
        method.description(described) or counted(len(described.nodes), "node"),
        [
            Finding(label, shortened(as_typed(values)[1:-1], _LONGEST_LINE), "normal")
            for label, values in (
                ("Parameters", described.params),
                ("Variables", described.variables),
            )
            if values
        ],
        [Table("Nodes", ["", "type", "fields"], rows, notes, labels=3)],
    )
