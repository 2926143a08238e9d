"""What the reports say, read from their text."""

import re

import pytest

import qsim as q
from qsim.report import render
from qsim.report.content import columns
from qsim.study.checking import check_model
from tests.report.samples import deadlock, desk, line, no_server, nobody_comes, press


def words(thing):
    return " ".join(render(thing).split())


def test_the_table_of_a_worked_timeline_has_its_figures():
    text = words(q.run(press()))
    assert "Servers working blocked queue wait p95 wait completed" in text
    assert "press 50% 33.33% 0.4167 1.667 4 3 oven 75% 0% 0 0 0 2" in text
    assert "1 unfinished at the end" in text
    assert "Nothing in this model is random" in text


def test_problems_come_first_then_the_bottleneck_then_the_tables():
    text = words(q.run(deadlock()))
    assert text.index("Deadlock: From time 2") < text.index("Bottleneck") < text.index("Servers")


def test_the_bottleneck_is_the_station_that_works_most_and_not_the_one_it_blocks():
    assert "Bottleneck: oven works 75%" in words(q.run(press()))


def test_time_off_duty_does_not_hide_a_bottleneck():
    model = q.Model(
        q.Server("day", service=1, initial=4, shifts={"period": 10, "windows": [[0, 5]]}, to="out"),
        q.Server("always", service=1, initial=6, to="out"),
        q.Sink("out"),
    )
    assert "Bottleneck: day works 80%" in words(q.run(model, until=10))


def test_a_study_states_its_conditions_and_its_unit(study):
    text = words(study)
    assert text.startswith("Help desk 8 replications until 1,000 min, warm-up 100 min, seed 5")
    assert re.search(r"Longest wait: [\d.]+ (s|min) on average, at desk", text)
    assert "95% confidence interval" in text


def test_a_limit_of_precision_is_stated_once_at_the_first_table_that_has_it(study):
    text = words(study)
    assert text.count("0.5%") == 1
    assert text.index("Servers") < text.index("0.5%") < text.index("Sources")


def test_closed_forms_stand_beside_the_estimates_only_where_they_apply(study):
    # In M/M/1 at half load, P(wait > t) = exp(-t / 2) / 2, which is 5% at 2 ln 10.
    assert "theory 50% 0.5 1 4.61" in words(study)
    assert "theory" not in words(q.run(press()))


def test_pooled_is_shown_where_it_lies_outside_the_interval():
    short = q.replicate(desk(), until=30, warmup=0, replications=500, metrics="desk.wait.p95")
    p95 = short["desk.wait.p95"]
    assert p95.pooled > p95.high
    assert "pooled" in words(short)
    assert f"{p95.pooled:.3g}" in words(short)
    assert "pooled" not in words(q.replicate(desk(), metrics="desk.service.mean"))


def test_an_undefined_figure_is_a_dash():
    assert "desk 0% 0 - - 0" in words(q.replicate(nobody_comes()))


def test_a_figure_that_some_replications_lack_is_marked():
    text = words(q.replicate(desk(), until=2, warmup=0, replications=30, metrics="out.cycle.mean"))
    assert re.search(r"out\.cycle\.mean \(min\) [\d.]+\* ±", text)
    assert "* Undefined in some replications" in text


def test_chosen_metrics_are_listed_and_no_others():
    text = words(q.run(press(), metrics=["*.utilization", "press.wait.max"]))
    assert "value press.utilization 50% press.wait.max 4 oven.utilization 75% Nothing" in text


def test_a_declared_measure_leads_the_tables():
    measure = {"of": "wait", "at": "press", "within": [1]}
    text = words(q.run(press().with_values({"measures": {"prompt": measure}})))
    assert text.index("prompt.within.1 66.67%") < text.index("Servers")


def test_a_model_without_servers_has_no_bottleneck():
    text = words(q.run(no_server()))
    assert "Sources made door 10" in text
    assert "Bottleneck" not in text


def test_a_large_model_shows_its_busiest_stations_and_counts_the_rest():
    servers = [q.Server(f"m{n}", service=n, initial=1, to="out") for n in range(1, 301)]
    text = words(q.run(q.Model(*servers, q.Sink("out")), until=400))
    assert re.findall(r"m(\d+) [\d.]+%", text) == [str(n) for n in range(276, 301)]
    assert "Not shown: 275 rows" in text


def test_a_stored_study_gives_the_same_report(study, tmp_path):
    study.save(tmp_path / "desk.study")
    assert render(q.load_study(tmp_path / "desk.study")) == render(study)


def test_a_comparison_gives_a_verdict_on_each_scenario(comparison):
    text = words(comparison)
    assert "two: desk.wait.mean falls from" in text
    assert "unchanged: no difference from base" in text
    assert "intervals are at 97.5%" in text


def test_a_comparison_has_each_verdict_on_the_line_of_its_figure(comparison):
    assert re.search(r"desk\.wait\.mean \(min\) .* -[\d.]+ ±[\d.]+ +lower\n", render(comparison))


def test_a_sweep_names_the_first_point_that_is_enough(sweep):
    text = words(sweep)
    assert "Best: c = 2 is the first point that meets desk.wait.mean <= 0.2" in text
    assert re.findall(r"\b\d (no|best|yes) ", text) == ["no", "best", "yes"]


def test_a_sweep_says_so_if_no_point_is_enough():
    assert "No best point" in words(q.sweep(desk(), {"c": [1]}, require="desk.wait.mean<=0.2"))


def test_a_problem_of_many_points_is_told_once():
    text = words(q.sweep(deadlock(), {"a.service": [1, 2, 3, 4, 5]}))
    assert text.count("Deadlock") == 1
    assert "(a.service = 1; a.service = 2; a.service = 3; and 2 more points)" in text


def test_a_check_lists_offered_loads_and_warns_of_an_overload():
    assert "desk server 0.5 50.0%" in words(check_model(desk()))
    assert "Warning" in words(check_model(line(["slow"]).with_values({"slow.service": 2})))


@pytest.mark.parametrize(("kind", "said"), [("solution", "wait.mean"), ("warmup", "MSER-5")])
def test_closed_forms_and_warmup_advice_have_reports_of_their_own(results, kind, said):
    assert said in words(results[kind])


def test_a_run_that_ends_in_its_warmup_says_why_it_has_no_figures(study):
    assert "Too short" in words(q.run(desk().with_values({"door.max": 3}), until="empty"))
    assert "Too short" not in words(study)


def test_jobs_lost_only_at_a_later_point_are_among_the_figures_of_a_sweep():
    assert "door.lost" in words(q.sweep(desk(), {"desk.queue": [None, 0]}))


def test_one_random_scenario_gives_a_comparison_a_sampling_error():
    varied = press().with_values({"oven.service": {"exp": 4}})
    text = words(q.compare({"fixed": press(), "varied": varied}, replications=3))
    assert "confidence interval" in text


def test_a_type_of_node_without_chosen_columns_gets_a_table_of_its_figures(monkeypatch):
    monkeypatch.delitem(columns._BY_TYPE, "source")
    assert re.search(r"Sources\n +made +lost +blocked\n", str(q.run(desk())))
