"""Fit every family to some values, and choose."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from qsim.model.fields.validators import Vocabulary
from qsim.model.fitting.candidate import NAMES, Candidate, empirical
from qsim.model.fitting.caveats import doubts, is_close, remarks
from qsim.model.fitting.families import FAMILIES
from qsim.model.fitting.likelihood import Search, distance
from qsim.model.fitting.sample import Floats, Sample
from qsim.model.limits import MAX_MAGNITUDE

_EVIDENCE = 2  # the gain in BIC for which a shift or a share of zeros is worth having
_DECISIVE = 10  # a candidate that is this far behind in BIC is not chosen
_LARGEST_COUNT = 100


@dataclass(frozen=True)
class ValueFit:
    n: int
    mean: float
    sd: float
    """Both are of the values as recorded, censored or not."""
    best: Candidate
    candidates: tuple[Candidate, ...]
    """By rising BIC."""
    doubts: tuple[str, ...]
    """Why a model that draws from the best may mislead."""
    remarks: tuple[str, ...]
    sample: Sample


def fit_values(
    values: ArrayLike,
    censored: ArrayLike | None = None,
    family: str | None = None,
    *,
    may_be_counts: bool = False,
    among: Collection[str] = FAMILIES.keys(),
) -> ValueFit:
    """`censored` is true where the real value is larger. Raises ValueError."""
    x = np.asarray(values, float)
    flags = np.zeros(x.shape, bool) if censored is None else np.asarray(censored, bool)
    if flags.shape != x.shape:
        raise ValueError(f"there are {x.size:,} values, but {flags.size:,} marks of censoring")
    if flags.all():
        raise ValueError("every value is censored" if x.size else "there are no values to fit")
    if not np.abs(x).max() <= MAX_MAGNITUDE:
        raise ValueError(f"every value must be a finite number, up to {MAX_MAGNITUDE:g}")
    family = family and Vocabulary(NAMES).read(family)
    sample = Sample.of(x, flags)
    candidates = _candidates(sample, family, may_be_counts, among)
    fitting = (
        each
        for each in candidates
        if family or (is_close(each, sample) and each.bic < candidates[0].bic + _DECISIVE)
    )
    if (is_constant := _is_constant(sample)) or family == "const":
        best = Candidate("const", {"value": float(x.max() if is_constant else x.mean())})
    else:
        best = next(fitting, None) or empirical(sample)
    if family not in (None, best.name):
        raise ValueError(f"{family} cannot be fitted to these values: {_obstacle(sample, family)}")
    found = tuple(doubts(x, sample, best, candidates, is_chosen=family is None))
    sd = float(x.std(ddof=1)) if len(x) > 1 else math.nan
    return ValueFit(
        len(x), float(x.mean()), sd, best, candidates, found, (*remarks(sample, best),), sample
    )


def _is_constant(sample: Sample) -> bool:
    """Censored values below it do not speak against that, unless it was seen only once."""
    values, counts = sample.exact
    return bool(
        values[0] == sample.values.max() and (counts[0] > 1 or values[0] == sample.values.min())
    )


def _candidates(
    sample: Sample, family: str | None, may_be_counts: bool, among: Collection[str]
) -> tuple[Candidate, ...]:
    if _is_constant(sample):
        return ()
    merged, is_whole = sample.merged(), not (sample.values % 1).any()
    are_counts = may_be_counts and sample.resolution == 1 and sample.values.max() <= _LARGEST_COUNT
    found = []
    for name in among:
        each = FAMILIES[name]
        if family:
            is_tried = name == family and (is_whole or not each.is_discrete)
        else:
            is_tried = are_counts or not each.is_discrete
            is_tried &= name != "gauss" or sample.has_negatives
            is_tried &= name != "uniform" or not are_counts  # which is then `integer`
        seen = replace(merged, resolution=1) if each.is_discrete else merged
        if is_tried and (variants := list(_variants(name, seen))):
            best = min(
                variants, key=lambda it: it.bic + _EVIDENCE * (bool(it.shift) + bool(it.zeros))
            )
            found.append(replace(best, ks=distance(best, sample)))
    return tuple(sorted(found, key=lambda each: round(each.bic, 3)))


def _variants(name: str, sample: Sample) -> Iterator[Candidate]:
    """The family as it is, and with a shift or a share of zeros where the values allow one."""
    family, signed = FAMILIES[name], sample.has_negatives
    has_zeros = 0 < sample.zeros < sample.exact.counts.sum() and not signed
    for zeros in (False, True)[: 1 + has_zeros]:
        for shift in (False, True)[: 1 + (family.can_shift and zeros == has_zeros)]:
            size = len(family.parameters) + shift + zeros
            is_supported = size == 1 or size < sample.exact.counts.sum() / 2 + 1
            if is_supported and (shift or family.is_signed or not signed):
                # A family far from the data overflows, or ends outside what the format allows.
                with suppress(ValueError, ArithmeticError), np.errstate(all="ignore"):
                    found = Search(name, sample, shift=shift, zeros=zeros).best()
                    found.distribution()
                    if math.isfinite(found.bic):
                        yield found


def _obstacle(sample: Sample, family: str | None) -> str:
    if _is_constant(sample):
        return "they are all the same"
    if family in FAMILIES and FAMILIES[family].is_discrete and (sample.values % 1).any():
        return "they are not whole numbers"
    return "some are negative" if sample.has_negatives else "they are too few, or too unlike it"


def refits(known: Candidate, sample: Sample, resamples: Iterable[Floats]) -> Iterator[Candidate]:
    """The family of `known`, fitted to other counts of the points that gave it."""
    family = FAMILIES.get(known.name)
    sample = replace(sample, resolution=1) if family and family.is_discrete else sample
    search = partial(Search, known.name, shift=bool(known.shift), zeros=bool(known.zeros))
    with np.errstate(all="ignore"):
        follow = family and search(sample).following(known)
    for counts in resamples:
        other, found = sample.with_counts(counts), known
        # A few values may be drawn so that the family cannot take them.
        with suppress(ValueError, ArithmeticError), np.errstate(all="ignore"):
            if known.name == "const":
                tried = replace(known, parameters={"value": other.exact.mean})
            elif known.name == "empirical":
                tried = empirical(other)
            else:
                tried = follow(counts) if follow else search(other).near(known)
            tried.distribution()
            found = tried
        yield found
