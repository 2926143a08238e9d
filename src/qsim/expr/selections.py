"""The selections that values and routes share: at random, by a label, and by a number."""

from math import fsum

from qsim.expr.tree import Expr, Reads, Selection, tree_class


@tree_class
class Mix(Selection):
    """An option at random, by constant weights, which need not add up to 1 and may be 0."""

    options: tuple[Expr, ...]
    weights: tuple[float, ...]
    own_reads = Reads(draws=True)

    @property
    def mean(self) -> float | None:
        parts = []
        for option, weight in zip(self.options, self.weights, strict=True):
            if weight > 0:
                if (mean := option.mean) is None:
                    return None
                parts.append(mean * weight)
        return fsum(parts) / fsum(self.weights)


@tree_class
class WeightedMix(Selection):
    """An option at random, by weights that are worked out for each job."""

    options: tuple[Expr, ...]
    weights: tuple[Expr, ...]
    own_reads = Reads(draws=True)

    @property
    def children(self) -> tuple[Expr, ...]:
        return *self.options, *self.weights


@tree_class
class Lookup(Selection):
    """The option whose label is the `key`, as text. One option more than labels is the default."""

    key: Expr
    labels: tuple[str, ...]
    options: tuple[Expr, ...]

    @property
    def entries(self) -> dict[str, Expr]:
        return dict(zip(self.labels, self.options, strict=False))

    @property
    def default(self) -> Expr | None:
        return self.options[-1] if len(self.options) > len(self.labels) else None

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.key, *self.options


@tree_class
class Indexed(Selection):
    """The option at the position that the `key` gives, counted from 0."""

    key: Expr
    options: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.key, *self.options


@tree_class
class Steps(Selection):
    """The option of the last of the rising thresholds `at` that the `key` has reached."""

    key: Expr
    at: tuple[float, ...]
    options: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.key, *self.options
