"""What a study raises and warns with, apart from faults of the model."""


class StudyError(ValueError):
    """A study cannot be done as it was asked for."""


class StudyWarning(UserWarning):
    """A study finished, but its figures need a caveat."""
