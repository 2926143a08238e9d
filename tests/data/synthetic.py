"""Logs as a client would send them, made by qsim.

`python -m tests.data.synthetic > src/qsim/examples/pharmacy-log.csv` writes the bundled one.
"""

import pandas as pd

import qsim as q

PHARMACY = q.Model(
    q.Source(
        "door",
        rate={"step": "1 h", "values": [0] * 9 + [12, 14, 18, 38, 42, 20, 14, 14, 16]},
        per="1 h",
        stop="18 h",
        to="counter",
    ),
    q.Server(
        "counter",
        units=2,
        service=q.Lognormal(mean=4, sd=3),
        to=[{"to": "advice", "p": 0.15}, {"to": "home", "p": 0.85}],
    ),
    q.Server("advice", service=q.Gamma(mean=8, sd=4), to="home"),
    q.Sink("home"),
    time_unit="min",
    run={"until": "empty"},
)


def client_log(model, days=1, seed=1):
    """The visits to servers, with dates. Each replication is a working day from 2026-03-02."""
    log = q.replicate(model, replications=days, seed=seed).log.to_frame()
    servers = [node.name for node in model.nodes if node.type == "server"]
    log = log[log.node.isin(servers)].sort_values(["replication", "entry"], kind="stable")
    midnight = pd.bdate_range("2026-03-02", periods=days)[log.replication.to_numpy()]

    def stamps(times):
        return (midnight + pd.to_timedelta(times.to_numpy(), model.time_unit)).round("s")

    return pd.DataFrame(
        {
            "Ticket": pd.factorize(log.replication * 10**7 + log.job)[0] + 1,
            "Step": log.node.astype(str).to_numpy(),
            "Joined": stamps(log.entry),
            "Called": stamps(log.start),
            "Done": stamps(log.end.fillna(log.exit)),
            **({"Kind": log.kind.astype(str).to_numpy()} if log.kind.nunique() > 1 else {}),
        }
    )


COLUMNS = {
    "case": "Ticket",
    "activity": "Step",
    "entry": "Joined",
    "start": "Called",
    "end": "Done",
}


def bundled():
    log = client_log(PHARMACY, days=10)
    log["Seconds"] = (log.Done - log.Called).dt.total_seconds().astype(int)
    title = "Synthetic: ten days at a pharmacy, simulated by qsim\n"
    return title + log.to_csv(index=False, lineterminator="\n")


if __name__ == "__main__":
    print(bundled(), end="")
