"""Reading and writing files."""

from qsim.formats.files import whole_file
from qsim.formats.models import load, parse_model, save

__all__ = ["load", "parse_model", "save", "whole_file"]
