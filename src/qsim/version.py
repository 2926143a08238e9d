"""The version, which stored studies, checkpoints and workers are matched against."""

__version__ = "0.2.0"
