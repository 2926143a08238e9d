import csv
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import qsim as q
from qsim.lowering import lower
from tests.report.samples import HOSTILE, desk, line, press

WARMUP, UNTIL = 50, 600


def shop():
    """Losses, reneging, balking, blocking, two kinds, a delay, a belt, a gate and a fleet."""
    graph = {"nodes": {"a": [0, 0], "b": [1, 0]}, "edges": [["a", "b"]]}
    return q.Model(
        q.Source("in", arrival=q.Exp(mean=0.8), kind={"choice": {"x": 1, "y": 2}}, to="cut"),
        q.Server(
            "cut",
            units=2,
            queue=3,
            service=q.Exp(mean=1.3),
            renege={"after": q.Exp(mean=4)},
            balk={"p": 0.05},
            to="drill",
        ),
        q.Server("drill", queue=1, service=q.Uniform(low=0.3, high=1.5), to="cool"),
        q.Delay("cool", time=q.Exp(mean=3), to="belt"),
        q.Conveyor("belt", length=3, speed=1, pitch=0.5, to="gate"),
        q.Gate("gate", shifts={"period": 10, "windows": [[0, 7]]}, to="cart"),
        q.Agv("cart", graph=graph, vehicles=3, speed=1, pick="a", drop="b", to="out"),
        q.Sink("out"),
        run={"until": UNTIL, "warmup": WARMUP},
    )


def time_average(since, until):
    """The mean number of spans that are open. One that has no end lasts out the run."""
    spans = until.fillna(UNTIL).clip(WARMUP, UNTIL) - since.clip(WARMUP, UNTIL)
    return spans.sum() / (UNTIL - WARMUP)


def tally(name, values, recorded):
    kept = values[recorded > WARMUP]
    summary = {"n": len(kept), "mean": kept.mean(), "sd": kept.std(), "max": kept.max()}
    return {f"{name}.{figure}": value for figure, value in summary.items()}


def left(visits, outcome):
    return ((visits.outcome == outcome) & (visits.exit > WARMUP)).sum()


def recomputed(log):
    at = dict(list(log.groupby("node", observed=True)))
    figures = {}
    for name, units in (("cut", 2), ("drill", 1)):
        visits = at[name]
        figures |= tally(f"{name}.wait", visits.start - visits.entry, visits.start)
        figures |= tally(f"{name}.service", visits.end - visits.start, visits.end)
        figures |= tally(f"{name}.response", visits.end - visits.entry, visits.end)
        figures |= {
            f"{name}.completed": (visits.end > WARMUP).sum(),
            f"{name}.kinds.x.completed": ((visits.end > WARMUP) & (visits.kind == "x")).sum(),
            f"{name}.utilization": time_average(visits.start, visits.end) / units,
            f"{name}.blocked": time_average(visits.end, visits.exit) / units,
            f"{name}.queue.average": time_average(visits.entry, visits.start.fillna(visits.exit)),
            f"{name}.present.average": time_average(visits.entry, visits.exit),
            f"{name}.remaining": (visits.outcome == "unfinished").sum(),
        }
    cart, out = at["cart"], at["out"]
    births = out.job.map(at["in"].set_index("job").entry)
    inside = log[log.node != "in"]
    figures |= tally("cart.wait", cart.start - cart.entry, cart.start)
    figures |= tally("cart.trip", cart.exit - cart.start, cart.exit)
    figures |= tally("out.cycle", out.entry - births, out.entry)
    return figures | {
        "in.made": (at["in"].entry > WARMUP).sum(),
        "in.lost": left(at["in"], "lost"),
        "cut.reneged": left(at["cut"], "reneged"),
        "cut.balked": left(at["cut"], "balked"),
        "cool.inside.average": time_average(at["cool"].entry, at["cool"].exit),
        "belt.on_belt.average": time_average(at["belt"].entry, at["belt"].exit),
        "belt.moved": left(at["belt"], "completed"),
        "gate.queue.average": time_average(at["gate"].entry, at["gate"].exit),
        "gate.passed": left(at["gate"], "completed"),
        "cart.utilization": time_average(cart.start, cart.exit) / 3,
        "out.count": (out.entry > WARMUP).sum(),
        "wip.average": time_average(inside.entry, inside.exit),
        "wip.now": (inside.outcome == "unfinished").sum(),
    }


def test_figures_recomputed_from_the_log_equal_the_reported_ones_in_each_replication():
    study = q.replicate(shop(), replications=3)
    log = study.log.to_frame()
    for replication in range(3):
        figures = recomputed(log[log.replication == replication])
        reported = {metric: study.samples(metric)[replication] for metric in figures}
        assert figures == pytest.approx(reported, rel=1e-9)
        assert all(figures[m] > 0 for m in ("in.lost", "cut.reneged", "cut.balked", "cut.blocked"))


def test_a_csv_log_holds_the_worked_timeline(tmp_path):
    q.run(press()).log.save(tmp_path / "log.csv")
    header, *rows = (tmp_path / "log.csv").read_text().splitlines()
    assert header == "replication,job,kind,node,unit,entry,start,end,exit,outcome"
    assert sorted(rows) == [
        "0,1,item,in,,1.0,,,1.0,completed",
        "0,1,item,out,,7.0,,,7.0,completed",
        "0,1,item,oven,0,3.0,3.0,7.0,7.0,completed",
        "0,1,item,press,0,1.0,1.0,3.0,3.0,completed",
        "0,2,item,in,,2.0,,,2.0,completed",
        "0,2,item,out,,11.0,,,11.0,completed",
        "0,2,item,oven,0,7.0,7.0,11.0,11.0,completed",
        "0,2,item,press,0,2.0,3.0,5.0,7.0,completed",
        "0,3,item,in,,3.0,,,3.0,completed",
        "0,3,item,oven,0,11.0,11.0,,,unfinished",
        "0,3,item,press,0,3.0,7.0,9.0,11.0,completed",
    ]


@pytest.mark.parametrize("name", ["log.csv", "log.PARQUET"])
def test_a_log_file_reads_back_as_the_frame_to_the_last_bit(name, tmp_path):
    log, path = q.replicate(shop(), replications=2).log, tmp_path / name
    log.save(path)
    expected = log.to_frame()
    is_csv = name.endswith("csv")
    read = pd.read_csv(path, engine="pyarrow") if is_csv else pd.read_parquet(path)
    pd.testing.assert_frame_equal(read.astype(expected.dtypes), expected, check_exact=True)


def test_the_log_changes_no_figure():
    def figures(log):
        options = {"log": lambda rows: None} if log else {}
        return lower(shop(), log=log).runner().run(range(1, 4), **options).values

    np.testing.assert_array_equal(figures(log=True), figures(log=False))


def test_a_long_log_takes_no_more_memory_than_a_shorter_one(tmp_path):
    def peak(until):
        log = q.run(desk(), until=until).log
        tracemalloc.start()
        log.save(tmp_path / "log.parquet")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(600_000) < 1.5 * peak(150_000)


def test_a_log_without_visits_still_has_its_columns(tmp_path):
    log = q.run(press(), until=0.5).log
    log.save(tmp_path / "log.parquet")
    assert pd.read_parquet(tmp_path / "log.parquet").shape == log.to_frame().shape == (0, 10)


def test_a_name_in_a_csv_log_is_no_formula_and_in_parquet_is_untouched(tmp_path):
    log = q.run(line(HOSTILE)).log
    log.save(tmp_path / "log.csv")
    log.save(tmp_path / "log.parquet")
    with open(tmp_path / "log.csv", encoding="utf-8", newline="") as file:
        names = {row["node"] for row in csv.DictReader(file)}
    assert {"'=1+1", "受付カウンター", "a\\x1b[31mb\nc"} <= names
    assert set(pd.read_parquet(tmp_path / "log.parquet").node) == {"door", *HOSTILE, "out"}


def test_a_log_of_an_unknown_format_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(ValueError, match=r"\.csv or \.parquet"):
        q.run(press()).log.save(tmp_path / "log.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_parquet_without_pyarrow_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ModuleNotFoundError, match="extra 'frames'"):
        q.run(press()).log.save(tmp_path / "log.parquet")
