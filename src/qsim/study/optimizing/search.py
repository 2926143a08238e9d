"""A pattern search on common random numbers, in which points race for replications.

A sample of the space gives a few starts. From each, the search moves to the best neighbour, with
steps that halve. A new point gets few replications, and twice as many only while it is not clearly
worse than the incumbent. Then the number that the incumbent must have doubles, and the search goes
on from there with every point that is still in the race, until none is or the budget is spent.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from qsim.study.errors import StudyError
from qsim.study.optimizing.guesses import guesses
from qsim.study.optimizing.problem import Problem
from qsim.study.optimizing.space import Point
from qsim.study.optimizing.trials import Trial, Trials

CONFIRMING = 200
MOST_FINALISTS = 5
CLEAR = 2.5  # standard errors by which one point is clearly worse than another
_Z = 2.0  # about the t factor of a confirmation
_STARTS = 3
_AT_A_TIME = 8
_MOST_SAMPLED = 60
_MOST_PAIRS = 40


class Budget:
    """How the replications are shared out."""

    def __init__(self, total: int, is_random: bool) -> None:
        self.total = total
        wanted = max(total // 4, MOST_FINALISTS * CONFIRMING) if is_random else MOST_FINALISTS
        self.search = total - min(wanted, total // 2)
        self.first = min(max(total // 1250, 4), 40) if is_random else 1
        """The replications of a new point."""
        self.most = self.search // 3 if is_random else 1
        """Those of any point."""
        kept = total - self.search
        self.confirming = max(kept // MOST_FINALISTS, min(kept, CONFIRMING))
        """Those that a finalist can count on, which sets how near a bound a point may be."""


class Search:
    """`history` has the replications spent and the incumbent's cost, whenever that changed."""

    def __init__(self, problem: Problem, trials: Trials, budget: Budget) -> None:
        self.problem, self.trials, self.budget = problem, trials, budget
        self.incumbent: Trial | None = None
        self.history: list[tuple[int, float, bool]] = []
        self.level = budget.first
        self._limit = budget.search

    def run(self) -> None:
        space, budget = self.problem.space, self.budget
        points = budget.search // budget.first
        sample = space.every_point(min(points // 3, 300))
        count = max(min(points // 6, _MOST_SAMPLED), 2)
        first = sample or [self.problem.start, *space.sample(count, self.problem.random)]
        for at in range(0, len(first), _AT_A_TIME):  # so that Ctrl-C soon has a best to show
            self._run_up(first[at : at + _AT_A_TIME], self.level)
            if self.trials:
                self._note(self.best())
        starts = sorted(self.trials.values(), key=self.rank)[:_STARTS]
        for number, start in enumerate(() if sample else starts):
            self._limit = int(budget.search * (0.5 + 0.05 * number))
            if number == 0 or self.trials.spent < 0.3 * budget.search:
                self._descend(start, (space.sizes // 4).clip(1).tolist())
        while True:
            left = budget.search - self.trials.spent
            is_last = 2 * self.level > budget.most
            self._limit = self.trials.spent + (left if is_last else left * 2 // 3)
            best = self._race(self.best(), list(self.trials))
            best = self._descend(best, [1] * len(space.sizes))
            self._limit = budget.search
            if is_last or self._is_decided(best) or not self._run_up([best.point], 2 * self.level):
                return
            self.level *= 2

    def best(self) -> Trial:
        if not self.trials:
            raise StudyError(next(iter(self.trials.failures.values())))
        most = min(max(map(len, self.trials.values())), self.level)
        return min((each for each in self.trials.values() if len(each) >= most), key=self.rank)

    def _is_decided(self, best: Trial) -> bool:
        is_sure = self.shortfall(best, -CLEAR) == 0 or self.shortfall(best, CLEAR) > 0
        return self.level >= CONFIRMING and is_sure and not self.contenders(best)

    def _note(self, trial: Trial) -> None:
        if self.incumbent is None or self.rank(trial) <= self.rank(self.incumbent):
            self.incumbent = trial
            self.history.append((self.trials.spent, trial.cost(), self.shortfall(trial) == 0))

    def shortfall(self, trial: Trial, doubt: float = 0) -> float:
        """How far a point is from meeting the requirements with the interval that a confirmation
        would give it. `doubt` is the benefit of the doubt that it gets, in standard errors."""
        if not trial.slack.size:
            return 0
        errors = doubt / math.sqrt(len(trial)) - _Z / math.sqrt(self.budget.confirming)
        return float((np.maximum(-trial.slack - errors * trial.spread, 0) / trial.scale).sum())

    def rank(self, trial: Trial) -> tuple[float, float, float, Point]:
        """Of two that cost the same, the one with more room to spare goes first."""
        room = (trial.slack / trial.scale).min(initial=math.inf)
        cost = float(f"{trial.cost(self.level):.12g}")
        return self.shortfall(trial), cost, -room, trial.point

    def is_beaten(self, trial: Trial, best: Trial) -> bool:
        """Whether a point is clearly worse than the best."""
        doubt = CLEAR * (1 + 2 / len(trial))  # few replications understate the spread
        short = self.shortfall(best)
        if short > 0 or self.shortfall(trial, doubt) > 0:
            return self.shortfall(trial, doubt) > short
        count = min(len(trial), len(best))
        gaps = trial.costs[:count] - best.costs[:count]
        gaps = gaps[~np.isnan(gaps)]
        if not gaps.size:
            return trial.cost() >= best.cost()
        if abs(gaps).max() <= 1e-12 * abs(best.costs[0]):
            return self.rank(trial)[2] >= self.rank(best)[2]
        mean = gaps.sum() / gaps.size
        return bool(mean > doubt * math.sqrt((gaps - mean) @ (gaps - mean)) / gaps.size)

    def contenders(self, best: Trial) -> list[Trial]:
        others = (each for each in self.trials.values() if each is not best)
        return sorted((each for each in others if not self.is_beaten(each, best)), key=self.rank)

    def _run_up(self, points: Iterable[Point], count: int) -> bool:
        """Bring as many as the budget allows up to `count`. Returns whether any was run."""
        trials, counts = self.trials, {}
        left = self._limit - trials.spent
        for point in dict.fromkeys(points):
            if 0 < (more := count - trials.count(point)) <= left and point not in trials.failures:
                counts[point], left = count, left - more
        trials.run(counts)
        return bool(counts)

    def _race(self, best: Trial, points: Sequence[Point]) -> Trial:
        """The best of these and `best`, among those that reach the present level."""
        trials, costs = self.trials, self.problem.known_costs(points)
        if costs is not None and self.shortfall(best) == 0:
            limit = best.cost() + 1e-12 * abs(best.cost())
            points = [points[at] for at in costs.argsort(kind="stable") if costs[at] <= limit]
        count = self.budget.first
        self._run_up(points, count)
        while True:
            entered = [trials[point] for point in (best.point, *points) if point in trials]
            finished = (each for each in entered if len(each) >= self.level)
            best = min(finished, key=self.rank, default=best)
            if count >= self.level:
                self._note(best)
                return best
            count *= 2
            racing = (
                each for each in entered if len(each) < count and not self.is_beaten(each, best)
            )
            self._run_up([each.point for each in sorted(racing, key=self.rank)], count)

    def _descend(self, best: Trial, steps: list[int]) -> Trial:
        """Move to better neighbours for as long as there are any."""
        space, seen = self.problem.space, {best.point}
        while True:
            moves = space.moves(best.point, steps)
            found = self._race(best, moves)
            if found is best:
                self._run_up(moves, self.budget.first)  # also those that are known to cost more
            found = self._race(found, self._leaps(best, found, moves))
            if found is best and max(steps) == 1 and not self.problem.is_known:
                pairs = space.pair_moves(best.point, steps)
                order = self.problem.random.permutation(len(pairs))[:_MOST_PAIRS]
                found = self._race(best, [pairs[at] for at in order])
            if found.point not in seen:
                seen.add((best := found).point)
            elif max(steps) > 1:
                steps = [max(step // 2, 1) for step in steps]
            else:
                return found

    def _leaps(self, start: Trial, found: Trial, moves: Sequence[Point]) -> list[Point]:
        """The best move made twice, and the moves that should go well together."""
        tried = [self.trials[point] for point in moves if point in self.trials]
        margin = _Z * start.spread / math.sqrt(self.budget.confirming)
        twice = 2 * np.array(found.point) - start.point
        return self.problem.space.allowed([twice, *guesses(start, tried, margin)])
