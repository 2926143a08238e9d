import pytest

import qsim as q
from tests.model.samples import mistakes, model


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("service: {exp:5}", "space after the colon: 'exp: 5'"),
        ("service: {by:kind, map: {a: 1}}", "space after the colon"),
        ("service: {exp: 2,5}", "decimals with a point"),
        ("service: {exp: 2,5 min}", "decimals with a point"),
        ("service: inf", "finite"),
    ],
)
def test_a_slip_in_a_value_is_named(field, cause):
    [mistake] = mistakes(model, field)
    assert cause in mistake


@pytest.mark.parametrize("never", ["inf", float("inf"), "Unlimited"])
@pytest.mark.parametrize("suffix", ["json", "yaml", "toml"])
def test_one_kind_may_wait_for_ever(never, suffix, tmp_path):
    patience = {"by": "kind", "map": {"calm": never, "rushed": 1}}
    shop = q.Model(
        nodes=[
            q.Source("a", times=[0, 0], kind="calm", to="desk"),
            q.Source("b", times=[1], kind="rushed", to="desk"),
            q.Server("desk", service=10, renege={"after": patience}, to="out"),
            q.Sink("out"),
        ],
        run={"until": "empty"},
    )
    shop.save(tmp_path / f"shop.{suffix}")
    study = q.run(q.load(tmp_path / f"shop.{suffix}"))
    assert [study[name] for name in ("desk.reneged", "out.count", "run.time")] == [1, 2, 20]
