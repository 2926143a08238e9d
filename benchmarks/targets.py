"""The rows of the benchmark table: what each compares, and the target that it must meet."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from benchmarks.parts import SAMPLERS
from benchmarks.timings import BACKLOG_FEATURES, PEER_RUNS

PEER_NAMES = {"simpy": "SimPy", "ciw": "Ciw", "cimba": "cimba"}
SPEED_UPS = {
    "simpy": {
        "single": 200,
        "wide": 200,
        "ring": 200,
        "line": 125,
        "short": 150,
        "crowd": 60,
        "calls": 150,
        "skills": 50,
    },
    "cimba": {"single": 5, "wide": 5, "short": 5},
}
RELEASE = "55f33cf"
SPEED_UPS_SINCE_RELEASE = {
    "single": 4,
    "wide": 3,
    "short": 2.3,
    "line": 5,
    "ring": 3,
    "crowd": 2,
    "call-centre": 2.5,
    "treatment-centre": 2,
    "job-shop": 1.25,
    "plant": 1.25,
}
VISITS_PER_SHORT_RUN = 200


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    inputs: tuple[str, ...]
    """Names of timings (seconds per unit) and gauges."""
    combine: Callable[..., float] = operator.truediv
    at_least: float = -math.inf
    at_most: float = math.inf

    def figure(self, readings: Mapping[str, float]) -> float:
        return self.combine(*(readings[name] for name in self.inputs))

    def is_met(self, figure: float) -> bool:
        return self.at_least <= figure <= self.at_most

    @property
    def target(self) -> str:
        bounds = {"≥": self.at_least, "≤": self.at_most}
        return " ".join(f"{sign} {at:g}" for sign, at in bounds.items() if math.isfinite(at))


RELEASE_ROWS = [
    Row(
        f"release/{name}",
        f"`{name}`: times as fast as {RELEASE}",
        (f"release/{name}", f"qsim/{name}"),
        at_least=least,
    )
    for name, least in SPEED_UPS_SINCE_RELEASE.items()
]

ROWS = [
    *(
        Row(
            f"{peer}/{name}",
            f"`{name}`: times as fast as {PEER_NAMES[peer]}",
            (f"{peer}/{name}", f"qsim/{name}"),
            at_least=SPEED_UPS.get(peer, {}).get(name, -math.inf),
        )
        for peer, runs in PEER_RUNS.items()
        for name in runs
    ),
    Row(
        "floor/all",
        "`single`: cost against Lindley's recursion",
        ("qsim/single", "qsim/lindley"),
        at_most=8,
    ),
    Row(
        "floor/one-metric",
        "The same, with one metric",
        ("qsim/single/one-metric", "qsim/lindley"),
        at_most=6,
    ),
    Row(
        "replication/cost",
        "Starting and harvesting a replication, in visits",
        ("qsim/short", "qsim/short/as-one-run"),
        lambda cut, whole: (cut / whole - 1) * VISITS_PER_SHORT_RUN,
        at_most=50,
    ),
    Row("replication/python", "Python calls per replication", ("calls/short",), float, at_most=0.5),
    *(
        Row(
            f"threads/{name}",
            f"Two threads against one, {name} runs",
            (f"qsim/{name}/threads-1", f"qsim/{name}/threads-2"),
            at_least=1.85,
        )
        for name in ("short", "long")
    ),
    Row(
        "scale/stations",
        "1,000 stations: cost against `ring`",
        ("qsim/stations-1000", "qsim/ring"),
        at_most=3,
    ),
    Row(
        "scale/stations/events",
        "The same, both on the event loop",
        ("qsim/stations-1000/events", "qsim/ring/events"),
        at_most=3,
    ),
    Row(
        "scale/units",
        "10,000 units: cost against `ring`",
        ("qsim/units-10000", "qsim/ring"),
        at_most=3,
    ),
    # A logarithm gives 5/3 and a scan 100; the rest of the allowance is for cache misses.
    *(
        Row(
            f"backlog/{feature}",
            f"{feature.capitalize()}: cost with 100,000 jobs against 1,000",
            (f"qsim/{feature}/100000", f"qsim/{feature}/1000"),
            at_most=5,
        )
        for feature in BACKLOG_FEATURES
    ),
    *(
        Row(
            f"skills/{name}",
            f"{title}: cost of a call against `skills`",
            (f"qsim/skills/{name}", "qsim/skills"),
            at_most=5,
        )
        for name, title in [
            ("50-kinds", "50 kinds and 50 groups"),
            ("100000-waiting", "100,000 callers waiting"),
        ]
    ),
    Row(
        "logic/expression",
        "Nanoseconds for an expression of five operators",
        ("qsim/expressions-11", "qsim/expressions-1"),
        lambda eleven, one: (eleven - one) * 1e8,
        at_most=15,
    ),
    *(
        Row(
            f"logic/{name}{variant}",
            f"`{name}`{words}: times as fast as SimPy",
            (f"simpy/{name}", f"qsim/{name}{variant}"),
            at_least=least,
        )
        for name in ("inventory", "due-dates")
        for variant, words, least in [("", "", 60), ("/python", " with a function a visit", 10)]
    ),
    Row(
        "logic/gates",
        "A change to a variable: cost with 1,000 gates against 10",
        ("qsim/gates-1000", "qsim/gates-10"),
        at_most=1.2,
    ),
    Row(
        "logic/key",
        "A key that reads only the job: cost against `priority`, with 100,000 waiting",
        ("qsim/keyed/100000", "qsim/priorities/100000"),
        at_most=1.1,
    ),
    Row(
        "sweep",
        "Share of a 1,000-point sweep spent in the core",
        ("qsim/short/core", "qsim/sweep"),
        at_least=0.5,
    ),
    Row(
        "load/validation",
        "Loading and lowering 10,000 nodes against validation",
        ("qsim/load-10000", "qsim/validate-10000"),
        at_most=10,
    ),
    Row(
        "load/growth",
        "The same against 1,000 nodes",
        ("qsim/load-10000", "qsim/load-1000"),
        at_most=12,
    ),
    Row(
        "load/template",
        "Loading 10,000 nodes from a template against the flat model",
        ("qsim/template-10000", "qsim/template-10000/flat"),
        at_most=2,
    ),
    Row("load/trace", "Seconds to load a million-row trace", ("qsim/trace",), float, at_most=2),
    Row("load/trace/dates", "The same with dates", ("qsim/trace/dates",), float, at_most=2),
    Row(
        "start-up",
        "`qsim run` against importing NumPy",
        ("qsim/command", "numpy/import"),
        at_most=6,
    ),
    # The longest queue of a run grows with the logarithm of its length, hence not quite zero.
    Row(
        "memory/events",
        "MB more for 10⁸ events than for 10⁶",
        ("memory/events-1e8", "memory/events-1e6"),
        operator.sub,
        at_most=1,
    ),
    Row(
        "memory/patience",
        "MB more for 10⁷ patient jobs than for 10⁵",
        ("memory/patient-1e7", "memory/patient-1e5"),
        operator.sub,
        at_most=1,
    ),
    Row(
        "memory/replications",
        "MB more for a million replications than for two",
        ("memory/replications-1000000", "memory/replications-2"),
        operator.sub,
        at_most=100,
    ),
    Row(
        "memory/servers",
        "MB for 10,000 servers on two threads",
        ("memory/servers",),
        float,
        at_most=600,
    ),
    Row(
        "memory/overload",
        "MB to stop an overloaded model on 16 threads",
        ("memory/overload",),
        float,
        at_most=1500,
    ),
    Row(
        "memory/saving",
        "Saving a study: memory against holding it",
        ("memory/saving", "memory/holding"),
        at_most=1.33,
    ),
    Row("calendar", "`Calendar`: times as fast as `heapq`", ("heapq/calendar", "qsim/calendar")),
    *(
        Row(
            f"sampler/{name}",
            f"Sampling {name}: times as fast as NumPy",
            (f"numpy/sampler/{name}", f"qsim/sampler/{name}"),
        )
        for name in SAMPLERS
    ),
]
