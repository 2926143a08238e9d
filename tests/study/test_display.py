import pytest

import qsim as q
from tests.study.models import clockwork, queue

RESULTS = {
    "run": lambda: q.run(queue()),
    "study": lambda: q.replicate(queue(), replications=3),
    "comparison": lambda: q.compare({"a": queue(), "b": queue(units=2)}, replications=3),
    "sweep": lambda: q.sweep(queue(), {"desk.units": [1, 2]}, replications=3),
    "solution": lambda: q.solve(queue()),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_results_print_show_in_a_notebook_and_make_a_frame(kind):
    result = RESULTS[kind]()
    assert "desk" in str(result)
    assert "<table" in result._repr_html_()
    assert "desk.wait.mean" in set(result.to_frame()["metric"])


def test_plot_takes_the_name_of_a_figure():
    study = RESULTS["study"]()
    assert study.plot("queues").axes[0].lines
    with pytest.raises(ValueError, match="'shares', 'queues'"):
        study.plot("pie")


def test_the_log_of_a_result_is_its_timeline():
    visits = q.run(clockwork()).log.to_frame().query("node == 'desk'")
    assert visits["start"].dropna().tolist() == [2, 5, 8, 11]


def test_the_log_of_a_study_replays_each_replication():
    study = q.replicate(queue(), replications=3, seed=8)
    visits = study.log.to_frame().query("node == 'desk'")
    waits = (visits["start"] - visits["entry"]).groupby(visits["replication"]).mean()
    assert waits.tolist() == pytest.approx(study.samples("desk.wait.mean"))


def test_a_stepped_simulation_does_not_pretend_to_have_a_log():
    simulation = q.Simulation(queue())
    simulation.run_until(10)
    with pytest.raises(ValueError, match="stepped"):
        simulation.result().log.to_frame()
