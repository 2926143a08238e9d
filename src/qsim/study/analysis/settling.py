"""When a curve has settled, and how fast it forgets its past."""

import numpy as np

from qsim.study.analysis.estimates import Floats

_BATCH = 5
_SEARCHED = 0.75  # beyond this share of the run, so little is left that any stretch looks flat


def correlation_time(paths: Floats) -> float:
    """The sum of the autocorrelations of these rows, in points, up to the first that is negative.

    MSER stops where the start no longer shows above the noise, which leaves enough of it to bias
    a study. What is left fades at this pace.
    """
    deviations = paths - paths.mean(axis=0 if len(paths) > 1 else None)
    count = paths.shape[1]
    power = np.square(np.abs(np.fft.rfft(deviations, 2 * count))).sum(axis=0)
    covariances = np.fft.irfft(power)[:count]
    positive = covariances[: np.argmin(np.append(covariances, 0) > 0)]
    return float(positive[1:].sum() / positive[0]) if len(positive) else 0.0


def mser5(curve: Floats) -> int | None:
    """How many points to drop so that the mean of the rest has the least standard error.

    This is White's marginal standard error rule, on means of five points. A best cut in the second
    half means that the curve has not settled.
    """
    means = curve[: len(curve) // _BATCH * _BATCH].reshape(-1, _BATCH).mean(axis=1)
    errors = [means[cut:].var() / (len(means) - cut) for cut in range(int(_SEARCHED * len(means)))]
    if not errors:
        return None
    best = int(np.argmin(errors))
    return best * _BATCH if best <= len(means) / 2 else None
