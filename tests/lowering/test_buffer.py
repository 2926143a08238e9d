"""A type of node that needs no lowering of its own."""

from tests.engine.plant import expect, node, play, server, source


def test_a_buffer_holds_jobs_until_the_next_node_has_room():
    result = play(
        source("rack", times=[0, 1, 2, 3]),
        node("buffer", "rack", "desk", queue=2),
        server(10, queue=0),
        measures={"line": {"of": "waiting", "at": "rack"}},
    )
    expect(result, "rack", passed=3, queue__max=2, queue__average=(9 + 18) / 100)
    assert (result["door.lost"], result["out.last"], result["line.max"]) == (1, 30, 2)
