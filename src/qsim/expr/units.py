"""The units of time, and their spellings."""

from fractions import Fraction

SECONDS = {
    "ns": Fraction(1, 10**9),
    "us": Fraction(1, 10**6),
    "ms": Fraction(1, 1000),
    "s": Fraction(1),
    "min": Fraction(60),
    "h": Fraction(3600),
    "d": Fraction(86_400),
    "wk": Fraction(604_800),
}
_SPELLINGS = {
    "ns": "nanosecond nanoseconds",
    "us": "\N{GREEK SMALL LETTER MU}s microsecond microseconds",
    "ms": "msec millisecond milliseconds",
    "s": "sec secs second seconds",
    "min": "m mins minute minutes",
    "h": "hr hrs hour hours",
    "d": "day days",
    "wk": "w wks week weeks",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}
"""Each case-folded spelling of a unit, to its key in SECONDS."""
