import pytest

from qsim.model.fields.timetables import edges
from tests.model.samples import model


@pytest.mark.parametrize(
    ("desk", "expected"),
    [
        ("shifts: {period: 24, windows: [[8, 17]]}", (24, (0, 8, 17), (0, 1, 0))),
        ("shifts: {period: 24, windows: [[22, 6]]}", (24, (0, 6, 22), (1, 0, 1))),
        ("shifts: {period: 24, windows: [[8, 12], [12, 24]]}", (24, (0, 8), (0, 1))),
        ("schedule: {steps: [[2, 4, 5], [0, null, 1]]}", (None, (0, 2, 4), (1, 5, 1))),
        ("schedule: {steps: [[0, null, 1], [2, 4, 5]]}", (None, (0,), (1,))),
        ("schedule: {step: 2, values: [1, 1, 3]}", (6, (0, 4), (1, 3))),
        ("schedule: {step: 2, values: [1, 3], repeat: false}", (None, (0, 2), (1, 3))),
    ],
)
def test_a_timetable_has_an_edge_only_where_its_value_changes(desk, expected):
    server = model(desk).nodes[1]
    assert edges(server.shifts or server.schedule) == expected
