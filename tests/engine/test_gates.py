from tests.engine.plant import departures, expect, job, node, play, server, shifts, source


def test_a_gate_holds_jobs_while_shut_and_passes_them_in_order():
    gate = node("gate", "lock", "desk", shifts=shifts(20, [10, 15]))
    result = play(job("b", 2, "lock"), job("a", 1, "lock", priority=-1), gate, server(3), until=32)
    assert departures(result) == {"a": 13, "b": 16}
    expect(
        result, "lock", open=1, open_fraction=7 / 32, toggles=3, passed=2, queue__average=17 / 32
    )


def test_a_gate_without_places_passes_jobs_while_open_and_refuses_them_from_its_closing():
    gate = node("gate", "lock", queue=0, shifts=shifts(20, [10, 15]))
    result = play(source("lock", times=[9, 10, 14, 15]), gate)
    expect(result, "out", count=2, first=10, last=14)
    expect(result, "door", lost=2)


def test_an_open_gate_is_a_buffer_before_a_full_node():
    gate = node("gate", "lock", "desk", queue=2)
    result = play(source("lock", times=[0], batch=4), gate, server(5, queue=0))
    expect(result, "out", count=3, last=15)
    expect(result, "lock", queue__max=2)
