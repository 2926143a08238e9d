"""Every claim, on models that Hypothesis draws and, if one fails, shrinks."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from . import long_run
from .deadlocks import DEADLOCKS
from .generator.logic import numbered_with_logic
from .generator.machines import numbered_with_machines
from .generator.network import generate, numbered
from .generator.transport import numbered_with_transport
from .laws import LAWS
from .sameness import OTHER_WAYS, the_exact_simulator_agrees, the_time_unit_changes_nothing
from .trial import Trial

pytestmark = pytest.mark.filterwarnings("ignore::qsim.StudyWarning")


@st.composite
def models(draw, random):
    return generate(lambda options: options[draw(st.integers(0, len(options) - 1))], random)


def check(claims, count, random):
    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(models(random))
    def check_one(model):
        trial = Trial(model, random)
        for claim in claims:
            claim(trial)

    check_one()


both_sorts = pytest.mark.parametrize("random", [False, True], ids=["constant", "random"])


@both_sorts
def test_every_run_obeys_the_laws(random):
    check((*LAWS, *DEADLOCKS), 40, random)


@both_sorts
def test_figures_are_the_same_in_any_time_unit(random):
    check([the_time_unit_changes_nothing], 30, random)


@both_sorts
def test_figures_are_the_same_however_a_model_is_run(random):
    check(OTHER_WAYS, 20, random)


def test_constant_models_give_the_figures_of_the_exact_simulator():
    check([the_exact_simulator_agrees], 60, random=False)


@pytest.mark.parametrize("generator", [numbered, numbered_with_logic])
@pytest.mark.parametrize(
    "numbers", [range(150), pytest.param(range(150, 900), marks=pytest.mark.soak)], ids=str
)
def test_the_start_of_the_long_run_holds(generator, numbers):
    """Numbered models cost a fraction of drawn ones, and are larger."""
    for number in numbers:
        try:
            long_run.check(number, generator)
        except Exception as error:
            error.add_note(f"in model {number}")
            raise


@pytest.mark.parametrize("first", [0, pytest.param(60, marks=pytest.mark.soak)])
def test_the_start_of_the_long_run_with_transport_holds(first):
    for number in range(first, 60 + 5 * first):
        try:
            long_run.check(number, numbered_with_transport)
        except Exception as error:
            error.add_note(f"in model {number} with transport")
            raise


@pytest.mark.parametrize("first", [0, pytest.param(60, marks=pytest.mark.soak)])
def test_the_start_of_the_long_run_with_machines_holds(first):
    for number in range(first, 60 + 5 * first):
        try:
            long_run.check(number, numbered_with_machines)
        except Exception as error:
            error.add_note(f"in model {number} with machines")
            raise
