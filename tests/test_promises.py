"""The two promises: what is public stays, and files of format 1 always load.

After adding something public on purpose, record it:

    python -m tests.promises.surface > tests/promises/surface.txt

The files in promises/format-1 are never edited or made again.
"""

import math
from pathlib import Path

import pytest

import qsim as q
from tests.promises.surface import WORKS, from_text, surface

RECORD = Path(__file__).parent / "promises" / "surface.txt"


def flat(entries):
    return {f"{entry}: {item}" for entry, items in entries.items() for item in items}


@pytest.fixture(scope="module")
def public():
    return flat(surface())


@pytest.fixture(scope="module")
def recorded():
    return flat(from_text(RECORD.read_text(encoding="utf-8")))


@pytest.fixture(scope="module")
def stored():
    return q.load_study(WORKS.with_suffix(".study"))


def test_nothing_that_was_public_has_gone_or_changed(public, recorded):
    assert sorted(recorded - public) == []


def test_nothing_has_become_public_by_accident(public, recorded):
    assert sorted(public - recorded) == []


@pytest.mark.parametrize("suffix", [".yaml", ".json", ".toml"])
def test_a_model_file_of_format_1_loads_as_it_did(suffix, stored):
    assert q.load(WORKS.with_suffix(suffix)) == stored.model


def test_a_study_of_format_1_gives_the_estimates_that_it_gave(stored):
    wait = stored["waits.mean"]
    assert (wait.mean, wait.half_width, wait.pooled) == pytest.approx(
        (0.63737385, 0.15778336, 0.67711362)
    )
    assert stored.series["wip"].mean.tolist() == pytest.approx([3.8, 9.4666667])
    assert (stored.settings.until, stored.settings.seed, wait.n) == (300, 7, 30)
    assert [(each.kind, each.nodes) for each in stored.problems] == [("lost", ("visits",))]
    assert "missed its precision" in stored.notes[0]
    assert "desk" in str(stored)


def test_a_model_of_format_1_still_means_what_it_meant(stored):
    """Draws may change between versions, so the figures agree only within their errors."""
    fresh = q.replicate(q.load(WORKS), seed=1000, replications=300, metrics=list(stored))
    for name in ("waits.mean", "desk.utilization", "out.count", "out.cycle.mean"):
        then, now = stored[name], fresh[name]
        assert abs(then.mean - now.mean) < 4 * now.sd * math.sqrt(1 / then.n + 1 / now.n), name
