"""One random model with every type of node and every sampler, for tests that need them all.

Run as a module, it prints a digest of a study's figures, by which builds and CPUs are compared.
"""

import hashlib

import qsim as q
from tests.engine.plant import levels, model, needs, node, resource, server, shifts, source

NODES = (
    source(
        "hall",
        rate=levels(100, 0.3, 0.6, 0.2),
        rate_factor={"gamma": {"mean": 1, "sd": 0.1}},
        kind={"choice": {"plain": 3, "rush": 1}},
        batch={"poisson": 1.2},
    ),
    node("burst", "crowd", "hall", count=12, at={"uniform": [0, 30]}, kind="plain"),
    source("pool", "web", arrival={"hyperexp": {"mean": 4, "sd": 6}}, kind="plain", max=60),
    resource("crew", 2, preempt="resume"),
    resource("tray", schedule={"step": 40, "values": [6, 3]}),
    node("junction", "hall", {"least": ["desk", "spare"], "jockey": 2}),
    server(
        {"lognormal": [2, 1]},
        "take",
        units=2,
        discipline="priority",
        preempt="resume",
        setup=0.3,
        needs=needs("crew"),
        renege={"after": {"weibull": [1.5, 20]}},
        leaves="hall",
    ),
    server(
        {"erlang": [3, 2]},
        "take",
        "spare",
        queue=2,
        overflow="pool",
        balk={"p": 0.1},
        shifts=shifts(24, [2, 20]),
        breakdown={
            "mtbf": {"exp": 30},
            "mttr": {"tri": [1, 2, 4]},
            "needs": needs("crew", priority=1),
        },
        leaves="hall",
    ),
    server({"gamma": {"shape": 0.5, "scale": 3}}, name="pool", discipline="sharing"),
    node("seize", "take", "fork", needs=needs("tray"), queue=3),
    {"type": "split", "name": "fork", "into": ["belt", "carts"]},
    node("conveyor", "belt", "meet", length=3, speed=1.5, pitch=0.5),
    node(
        "agv",
        "carts",
        "meet",
        graph={"nodes": {"a": [0, 0], "b": [1, 1]}, "edges": [["a", "b"]]},
        vehicles=2,
        speed=2,
        pick="a",
        drop="b",
        load={"normal": [0.5, 0.5]},
    ),
    node("join", "meet", "give"),
    node("release", "give", "box"),
    node("combine", "box", "lock", size=3, timeout=6),
    node("gate", "lock", "walk", shifts=shifts(10, [0, 7])),
    node("delay", "walk", "unbox", time={"empirical": [[1, 2], [2.5, 1]]}),
    node("separate", "unbox", [{"to": "out", "p": 9}, {"to": "hall", "p": 1}]),
)
SETTINGS = {
    "until": 300,
    "kinds": {"rush": {"priority": 1}},
    "measures": {
        "waits": {
            "of": "wait",
            "at": ["desk", "spare"],
            "over": "all",
            "percentiles": [90],
            "within": [1],
        },
        "crowding": {"of": "present", "at": ["desk", "pool"], "within": [2]},
    },
}
SHOWROOM = model(*NODES, **SETTINGS)


def digest(study):
    # As text, since one nan need not have the bits of another.
    figures = [study.samples(name).tolist() for name in study]
    return hashlib.sha256(repr(figures).encode()).hexdigest()


def reference_digest():
    return digest(q.replicate(SHOWROOM, replications=50))


if __name__ == "__main__":
    print(reference_digest())
