"""Run qsim on listed jobs, and hold what happened to each against another simulator's record."""

import csv

import numpy as np

import qsim as q


def arrival_times(rng, count):
    return np.cumsum([rng.expovariate(1) for _ in range(count)]).tolist()


def replay(model, jobs, to, folder):
    """The event log of a model that is fed `jobs`, the rows of a trace, at `to`."""
    trace = folder / "jobs.csv"
    with trace.open("w", newline="") as file:
        writer = csv.DictWriter(file, jobs[0])
        writer.writeheader()
        writer.writerows(jobs)
    source = {"type": "source", "name": "in", "trace": str(trace), "to": to}
    nodes = [source, *model["nodes"], {"type": "sink", "name": "out"}]
    log = q.run(q.Model.from_dict({**model, "nodes": nodes}), until="empty").log.to_frame()
    return log.assign(born=log.groupby("job").entry.transform("min"))


def assert_same_visits(log, columns, theirs):
    """`theirs` maps a node to rows of the log's `columns`, one for each visit that has ended."""
    assert sum(map(len, theirs.values())) > 20
    for node, rows in theirs.items():
        ours = log[(log.node == node) & log.exit.notna()].sort_values(columns)[columns]
        expected = np.reshape(sorted(rows), (-1, len(columns)))
        np.testing.assert_allclose(ours.to_numpy(), expected, rtol=1e-9, err_msg=node)
