"""Check the models with the numbers FIRST up to LAST: python -m tests.properties.long_run 0 100000

A number always gives the same model, so a run can be cut into slices, and a violation repeated.
"""

import argparse
import sys
import traceback
import warnings

import qsim as q

from .actions import counting_changes_nothing_and_agrees_with_the_log
from .deadlocks import DEADLOCKS
from .generator.logic import numbered_with_logic
from .generator.machines import numbered_with_machines
from .generator.network import numbered
from .generator.transport import numbered_with_transport
from .laws import LAWS
from .records import (
    a_trace_replays_listed_times,
    periods_and_kinds_divide_the_visits,
    the_journal_tells_the_logged_run,
)
from .sameness import (
    UNITS,
    asking_for_fewer_figures_changes_nothing,
    logging_and_sampling_change_nothing,
    saving_and_loading_change_nothing,
    stepping_changes_nothing,
    the_block_engine_agrees,
    the_exact_simulator_agrees,
    the_time_unit_changes_nothing,
    workers_change_nothing,
)
from .trial import Trial

# The dearer claims are checked on one model in so many; odd, to take in both sorts of model.
ONE_IN = {
    **dict.fromkeys((*LAWS, *DEADLOCKS), 1),
    counting_changes_nothing_and_agrees_with_the_log: 7,
    logging_and_sampling_change_nothing: 11,
    the_exact_simulator_agrees: 3,
    the_block_engine_agrees: 3,
    asking_for_fewer_figures_changes_nothing: 13,
    stepping_changes_nothing: 17,
    a_trace_replays_listed_times: 5,
    periods_and_kinds_divide_the_visits: 19,
    the_journal_tells_the_logged_run: 23,
    workers_change_nothing: 53,
    saving_and_loading_change_nothing: 101,
}
ONE_IN_ANOTHER_UNIT = 9


def check(number, generator=numbered):
    trial = Trial(generator(number), random=number % 2)
    for claim, one_in in ONE_IN.items():
        if number % one_in == 0:
            claim(trial)
    if number % ONE_IN_ANOTHER_UNIT == 0:
        the_time_unit_changes_nothing(trial, [UNITS[number % len(UNITS)]])


SERIES = (numbered, numbered_with_logic, numbered_with_transport, numbered_with_machines)


def of_every_series(number):
    return SERIES[number // 2 % len(SERIES)](number)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int, help="not included")
    parser.add_argument("--logic", action="store_true", help="the series of models with logic")
    parser.add_argument("--transport", action="store_true", help="the series with carriers")
    parser.add_argument("--machines", action="store_true", help="skills, batches and downtime")
    parser.add_argument("--all", action="store_true", help="each of the series in turn")
    arguments, violations = parser.parse_args(), 0
    generator = numbered_with_logic if arguments.logic else numbered
    generator = numbered_with_machines if arguments.machines else generator
    generator = numbered_with_transport if arguments.transport else generator
    generator = of_every_series if arguments.all else generator
    warnings.simplefilter("ignore", q.StudyWarning)
    for done, number in enumerate(range(arguments.first, arguments.last), 1):
        try:
            check(number, generator)
        except Exception:
            violations += 1
            print(f"Model {number}: {generator(number)}\n{traceback.format_exc()}", flush=True)
        if done % 1000 == 0 or number + 1 == arguments.last:
            print(f"{done} models, up to number {number}: {violations} violations", flush=True)
    return violations > 0


if __name__ == "__main__":
    sys.exit(main())
