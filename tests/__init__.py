"""A package, because Ciw installs one called `tests` that would otherwise hide this folder."""
