"""Small models to report on."""

import qsim as q

SCRIPT = "<script>alert(1)</script>"
HOSTILE = [SCRIPT, "=1+1", "$x^$", "[bold]", "a\x1b[31mb\nc", "受付カウンター", "long" * 30]


def desk():
    """M/M/1 at a load of one half: the mean wait is 1, and with two units 1/15."""
    return q.Model(
        q.Source("door", arrival=q.Exp(mean=2), to="desk"),
        q.Server("desk", units="$c", service=q.Exp(mean=1), to="out"),
        q.Sink("out"),
        name="Help desk",
        time_unit="min",
        params={"c": 1},
        scenarios={"two": {"c": 2}, "unchanged": {"c": 1}},
        run={"until": 1000, "warmup": 100, "replications": 8, "seed": 5},
    )


def line(names, **fields):
    """Servers in a row, each slower than the one before."""
    targets = [*names[1:], "out"]
    servers = [
        q.Server(name, service=q.Uniform(low=0, high=1 + index / len(names)), to=target)
        for index, (name, target) in enumerate(zip(names, targets, strict=True))
    ]
    door = q.Source("door", arrival=q.Exp(mean=1.2), to=names[0])
    return q.Model(door, *servers, q.Sink("out"), run={"until": 60, "replications": 3}, **fields)


def press():
    """Jobs come at 1, 2 and 3. The oven takes them from 3 to 7, 7 to 11 and 11 to 15.

    The press works from 1 to 5 and from 7 to 9, and is blocked from 5 to 7 and from 9 to 11.
    """
    return q.Model(
        q.Source("in", times=[1, 2, 3], to="press"),
        q.Server("press", service=2, to="oven"),
        q.Server("oven", service=4, queue=0, to="out"),
        q.Sink("out"),
        run={"until": 12},
    )


def mill(**fields):
    """A source of two jobs, and a server that sets up, is maintained, fails and goes off duty."""
    stops = [
        {"every": 100, "start": 10, "mttr": 2, "planned": True},
        {"mtbf": 14, "mttr": 3, "clock": "calendar"},
    ]
    return (
        q.Source("in", times=[0, 0.25], kind={"expr": "'b' if now else 'a'"}, to="mill"),
        q.Server(
            "mill",
            service={"by": "kind", "map": {"a": 0, "b": 3.75}},
            setup=1,
            breakdown=stops,
            shifts={"period": 25, "windows": [[0, 20]]},
            **fields,
        ),
    )


def deadlock():
    return q.Model(
        q.Server("a", service=1, queue=0, initial=1, to="b"),
        q.Server("b", service=2, queue=0, initial=1, to="a"),
        run={"until": 10},
    )


def no_server():
    return q.Model(q.Source("door", arrival=1, to="out"), q.Sink("out"), run={"until": 10})


def nobody_comes():
    return desk().with_values({"door.arrival": 5000})
