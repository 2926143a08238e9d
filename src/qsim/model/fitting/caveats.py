"""What a user should know before trusting a fitted distribution, in plain words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from qsim.model.fitting.candidate import Candidate
from qsim.model.fitting.sample import Floats, Sample

_FEW = 30
_BY_CHANCE = 1.5  # over the root of n; a true family is further off in 2% of samples at most
_HARMLESS = 0.02  # a gap in probability that is let pass, however many values show it
_WEAK = 0.05  # a correlation that is let pass


def is_close(candidate: Candidate, sample: Sample) -> bool:
    """Whether its gap from the data could be chance, or is too small to matter."""
    return candidate.ks <= _allowed(sample)


def _allowed(sample: Sample) -> float:
    return max(_BY_CHANCE / math.sqrt(sample.n), _HARMLESS)


def doubts(
    values: Floats,
    sample: Sample,
    best: Candidate,
    candidates: Sequence[Candidate],
    *,
    is_chosen: bool,
) -> Iterator[str]:
    """`values` are in the order of the data. `is_chosen` says that no family was asked for."""
    yield from _misfit(sample, best, candidates, is_chosen)
    if (exact := round(sample.exact.counts.sum())) < _FEW:
        count = "is only 1 value" if exact == 1 else f"are only {exact} values"
        uncensored = " without censoring" * (exact < sample.n)
        yield f"There {count}{uncensored}: too few to tell one family from another."
    if sample.has_negatives:
        negative = int(np.count_nonzero(values < 0))
        yield f"{_some(negative, sample.n)} negative, which a time cannot be."
    elif best.zeros:
        yield f"{_some(sample.zeros, sample.n)} zero. {_of_zeros(best)}"
    if best.name == "empirical" and (open_share := sample.survival.above[-1]) > 0.01:
        yield (
            f"Censoring hides the largest {open_share:.0%} of the values. They are put at "
            f"{sample.values.max():g}, so the mean is too low."
        )
    yield from _tail(values, sample, best)
    yield from _correlation(values)


def remarks(sample: Sample, best: Candidate) -> Iterator[str]:
    """What the fit has made allowance for."""
    if best.name in ("const", "integer", "poisson", "geometric", "binomial"):
        return
    if sample.zeros and not best.zeros and not sample.has_negatives:
        yield f"{_some(sample.zeros, sample.n)} zero. {_of_zeros(best)}"
    if sample.is_rounded:
        taken = "" if best.name == "empirical" else " Each counts as the interval around it."
        yield f"The values are rounded to multiples of {sample.resolution:g}.{taken}"


def _some(count: int, n: int) -> str:
    return f"{count:,} of the {n:,} values {'is' if count == 1 else 'are'}"


def _misfit(
    sample: Sample, best: Candidate, candidates: Sequence[Candidate], is_chosen: bool
) -> Iterator[str]:
    if not candidates or (best in candidates and is_close(best, sample)):
        return
    first = candidates[0]
    gap = f"is off by up to {first.ks:.1%} of the values, where {_allowed(sample):.1%} would pass"
    if is_chosen:
        yield (
            f"No family fits: the likeliest, {first.name}, {gap}. So the values themselves are "
            "used, as an empirical distribution. If they are of several kinds, fit each kind."
        )
    else:
        yield f"The family {first.name} does not fit: it {gap}."


def _of_zeros(best: Candidate) -> str:
    doubt = "Check that they are not missing values."
    if best.zeros:
        return f"They get a share of their own, and {best.name} is fitted to the rest. {doubt}"
    return doubt if best.name == "empirical" else "The fit accounts for them as small values."


def _tail(values: Floats, sample: Sample, best: Candidate) -> Iterator[str]:
    """A queue feels the mean and variance most, and a fit can be close in all but those."""
    mean, variance, *_ = best.law()
    if math.isinf(variance):
        yield (
            f"The fitted {best.name} has so long a tail that it has no "
            f"{'mean' if math.isinf(mean) else 'variance'}, and waits behind it may never settle. "
            "Give it a max, or choose another family."
        )
    elif not len(sample.censored.values) and len(values) > 1:
        seen, error = values.mean(), values.std() / math.sqrt(len(values))
        if abs(mean - seen) > max(0.03 * abs(seen), 2 * error):
            yield (
                f"The fitted {best.name} has a mean of {mean:.4g}, but the values have "
                f"{seen:.4g}, so a model's loads will be off. Look for outliers."
            )


def _correlation(values: Floats) -> Iterator[str]:
    """Of ranks, which a few large values cannot sway."""
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) < 2:
        return
    ranks = (np.cumsum(counts) - counts / 2)[places] - len(values) / 2
    correlation = ranks[1:] @ ranks[:-1] / (ranks @ ranks)
    if abs(correlation) <= max(3 / math.sqrt(len(values)), _WEAK):
        return
    if (steps := np.diff(values)).min() >= 0 or steps.max() <= 0:
        yield "The values are sorted, so nothing shows whether neighbours in time are correlated."
    else:
        yield (
            f"Neighbouring values are correlated ({correlation:+.2f}). A model draws each one "
            f"afresh, so it may {'understate' if correlation > 0 else 'overstate'} the queues."
        )
