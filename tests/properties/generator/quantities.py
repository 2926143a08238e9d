"""Numbers that know their dimension, so that a model can be restated in another time unit."""


class Time(float):
    pass


class Rate(float):
    pass


class Text:
    """An expression or action: a format string, and the times and other texts that go into it."""

    def __init__(self, form, *parts):
        self.form, self.parts = form, list(parts)

    def __repr__(self):
        return repr(in_unit(self))


def in_unit(data, factor=1):
    """Plain data with every time multiplied by `factor`."""
    match data:
        case dict():
            return {key: in_unit(value, factor) for key, value in data.items()}
        case list():
            return [in_unit(value, factor) for value in data]
        case Text():
            return data.form.format(*in_unit(data.parts, factor))
        case Time():
            return float(data) * factor
        case Rate():
            return float(data) / factor
    return data


def times_in(data):
    if isinstance(data, Time):
        yield float(data)
    elif isinstance(data, Text):
        yield from times_in(data.parts)
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from times_in(value)
