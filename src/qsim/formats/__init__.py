"""Reading and writing files."""

from qsim.formats.files import whole_file
from qsim.formats.models import load, parse_model, read_included, read_value, save

__all__ = ["load", "parse_model", "read_included", "read_value", "save", "whole_file"]
