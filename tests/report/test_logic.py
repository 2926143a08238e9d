import re

from matplotlib.patches import FancyArrowPatch

import qsim as q
from qsim.report import render
from tests.study.models import shop


def test_the_table_shows_variables_measures_controllers_and_buffers():
    text = str(q.run(shop()))
    # The stock is 9, 7, 5, 3, 1 and 7, 5, 3, 1 and 7, each pair for half a unit of time.
    assert re.search(r"average +min +max +now +change\n +stock +5 +1 +9 +5 +-4\n", text)
    assert re.search(r"sold\.a\.1 .* 8\n", text) and "mode " not in text
    assert re.search(r"cost +25\n", text) and re.search(r"low\.average +0\.375\n", text)
    assert re.search(r"Controllers\n +fired\n +review +2\n", text) and "Buffers" in text


def test_jobs_that_are_stuck_are_the_first_finding():
    model = q.Model(
        q.Source("door", times=[1], to="lock"),
        q.Gate("lock", open="key > 0", to="out"),
        q.Sink("out"),
        variables={"key": 0},
    )
    assert re.search(r"\n\nStuck: .*'lock'.*key > 0", str(q.run(model, until="empty")), re.DOTALL)


def test_the_page_draws_a_controller_and_keeps_expressions_as_text():
    model = shop(**{"shelf.on_enter": "stock += 6; mode = '<script>'"})
    page = render(q.replicate(model, series="stock"), "html")
    assert "<script>" not in page and "stock &lt;= 4" in page
    assert ">controller</text>" in page and "Levels over time" in page


def test_a_negative_variable_is_not_cut_off_in_its_plot():
    study = q.replicate(shop(**{"variables.stock": -20}), series="stock")
    assert study.plot("queues").axes[0].get_ylim()[0] < -20


def test_the_diagram_links_the_nodes_behind_a_source_for_make():
    patches = q.run(shop()).plot("network").axes[0].patches
    links = [each for each in patches if isinstance(each, FancyArrowPatch)]
    assert len(links) == 5  # door, till, order and lead send jobs on, and review makes them


def test_warm_up_advice_says_that_it_did_not_judge_variables():
    assert "Variables were not judged" in q.suggest_warmup(shop(), until=1000).message
