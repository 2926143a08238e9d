import pytest

import qsim as q
from benchmarks import validate
from qsim import examples
from qsim.theory import loads

INTENDED = {"job-shop": {"saturated"}, "treatment-centre": {"unfinished"}}


@pytest.mark.parametrize("name", examples.names())
def test_an_example_shows_only_the_problems_that_it_announces(name):
    study = q.replicate(examples.load(name), replications=20)
    assert {problem.kind for problem in study.problems} == INTENDED.get(name, set())


@pytest.mark.parametrize("name", sorted({*examples.names()} - {"call-centre", "inventory"}))
def test_each_scenario_makes_a_clear_difference(name):
    comparison = q.compare(examples.load(name), replications=20, metrics="*.cycle.mean")
    for differences in comparison.differences.values():
        assert any(each.verdict in ("lower", "higher") for each in differences.values())


@pytest.mark.parametrize("name", ["bank", "job-shop", "line", "plant"])
def test_the_bottleneck_that_a_check_names_is_the_busiest_in_a_run(name):
    model = examples.load(name)
    result = q.run(model)
    servers = [node.name for node in model.nodes if node.type == "server"]
    busiest = max(servers, key=lambda at: result[f"{at}.utilization"] / (1 - result[f"{at}.down"]))
    assert loads(model).bottleneck.node == busiest


def test_an_unknown_name_gets_the_nearest_one():
    with pytest.raises(q.ModelError, match="did you mean 'call-centre'"):
        examples.load("call-center")


@pytest.mark.soak
def test_every_figure_of_the_validation_page_agrees_with_its_reference():
    assert [row.cells() for row in validate.rows() if not row.agrees] == []


def test_each_policy_of_the_inventory_changes_what_it_holds():
    comparison = q.compare(examples.load("inventory"), replications=20, metrics="held.average")
    verdicts = {name: each["held.average"].verdict for name, each in comparison.differences.items()}
    assert verdicts == {"small orders": "lower", "large orders": "higher", "order early": "higher"}
