"""The workloads in other simulators.

Each function takes a workload and a seed, runs all of its replications, and returns the few
figures that it gathers under qsim's names, averaged over the replications.
"""

from benchmarks.workloads import Workload

Figures = dict[str, float]


def stations(workload: Workload) -> list[dict]:
    return [node for node in workload["nodes"] if node["type"] == "server"]


def onward_share(station: dict) -> float:
    """The share of a ring station's jobs that go on to the next; none for a lone station."""
    return 0.0 if station["to"] == "out" else station["to"][0]["p"]


def seeds(workload: Workload, first: int) -> range:
    return range(first, first + workload["run"]["replications"])


def average(rows: list[Figures]) -> Figures:
    return {name: sum(row[name] for row in rows) / len(rows) for name in rows[0]}
