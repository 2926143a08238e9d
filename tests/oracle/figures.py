"""Figures, worked out after the run from everything that was seen."""

from math import fsum, sqrt


def percentile(ordered, percent):
    return ordered[min(int(percent * len(ordered) // 100), len(ordered) - 1)] if ordered else None


def tally(name, observations, percents=()):
    values, n = sorted(map(float, observations)), len(observations)
    mean = fsum(values) / n if n else None
    figures = {
        "n": n,
        "mean": mean,
        "sd": sqrt(fsum((x - mean) ** 2 for x in values) / (n - 1)) if n > 1 else None,
        "min": min(values, default=None),
        "max": max(values, default=None),
        **{f"p{float(percent):g}": percentile(values, percent) for percent in (50, 95, *percents)},
    }
    return {f"{name}.{key}": value for key, value in figures.items()}


class Window:
    """The levels of all nodes during each stretch of time, and at the end."""

    def __init__(self, stretches, final):
        self.durations = [float(duration) for duration, _ in stretches]
        self.states = [*(state for _, state in stretches), final]
        self.length = fsum(self.durations)

    def rate(self, count):
        return count / self.length if self.length else None

    def series(self, node, key):
        return [state[node.name][key] for state in self.states]

    def mean(self, series, divisor=1):
        area = fsum(map(float.__mul__, self.durations, map(float, series)))
        return self.rate(area / divisor) if divisor else None

    def average(self, node, key, divisor=1):
        return self.mean(self.series(node, key), divisor)

    def highest(self, node, key):
        return max(self.series(node, key))

    def level(self, name, series):
        figures = {"average": self.mean(series), "now": series[-1]}
        figures |= {"min": min(series), "max": max(series)}
        return {f"{name}.{key}": value for key, value in figures.items()}


def node_figures(node, window):
    figures = {name: node.count[name] for name in node.counters} | node.figures(window)
    for name in node.tallies:
        figures |= tally(name, node.seen[name])
    for name in node.levels():
        if not name.startswith("_"):
            figures |= window.level(name, window.series(node, name))
    return {f"{node.name}.{name}": value for name, value in figures.items()}


def nodes_of(measure):
    return [measure["at"]] if isinstance(measure["at"], str) else measure["at"]


def is_level(measure):
    return "level" in measure or measure["of"] in ("waiting", "present")


def is_expression(measure):
    return not is_level(measure) and measure["of"] not in ("wait", "response", "cycle")


def measure_figures(name, spec, plant, window):
    limits = {f"{float(limit):g}": limit for limit in spec.get("within", [])}
    if is_level(spec):
        series = [state[None][name] for state in window.states]
        figures = window.level(name, series)
        for label, limit in limits.items():
            figures[f"{name}.within.{label}"] = window.mean([n <= limit for n in series])
        return figures
    nodes, kind = [plant.nodes[node] for node in nodes_of(spec)], spec.get("kind")
    sources = {
        "started": [name if is_expression(spec) else spec["of"]],
        "finished": ["finished wait"],
        "all": ["wait", "reneged wait"],
    }[spec.get("over", "started")]
    keys = [(source, kind) if kind else source for source in sources]
    values = [value for node in nodes for key in keys for value in node.seen[key]]
    figures = tally(name, values, spec.get("percentiles", ())) | {f"{name}.sum": sum(values)}
    for label, limit in limits.items():
        within = sum(value <= limit for value in values)
        figures[f"{name}.count_within.{label}"] = within
        figures[f"{name}.within.{label}"] = within / len(values) if values else None
    return figures


def measured_level(spec, plant):
    if "level" in spec:
        return plant.outside.value(spec["level"])
    jobs = [job for node in nodes_of(spec) for job in getattr(plant.nodes[node], spec["of"])()]
    return sum(spec.get("kind") in (None, job.kind) for job in jobs)
