"""A study on disk: a zip archive of `study.json` and NumPy's `.npy` arrays, with no pickle.

Files of format 1 must open for ever, so their keys are spelled out here instead of following the
classes that they fill.
"""

import json
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from io import TextIOWrapper
from os import PathLike
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from qsim.formats import whole_file
from qsim.lowering import Figure, Problem
from qsim.lowering.rows.ticks import Floats
from qsim.model import Model
from qsim.study.errors import StudyError
from qsim.study.settings import Settings, check_confidence
from qsim.study.storage import functions
from qsim.study.storage.record import MOST_ROW_BYTES, InputEffect, Record, StoredRecord
from qsim.study.storage.rows import ChunkedRows

FORMAT = 1

# What reading a missing, foreign or damaged archive raises.
UNREADABLE = (
    OSError,
    EOFError,
    BadZipFile,
    zlib.error,
    ValueError,
    LookupError,
    TypeError,
    RuntimeError,
)

Inputs = Mapping[str, InputEffect]

_HEADER = "study.json"
_FIGURE = ("name", "owner", "unit", "percentile")
_PROBLEM = ("kind", "nodes", "message", "replications", "time")
_SETTINGS = ("until", "warmup", "replications", "seed", "confidence", "batches", "precision")


def write_study(
    path: str | PathLike[str],
    model: Model,
    settings: Settings,
    record: Record,
    notes: Sequence[str],
    inputs: Inputs,
) -> None:
    header = {
        "format": FORMAT,
        "version": record.version,
        "model": model.to_dict(),
        "settings": {key: getattr(settings, key) for key in _SETTINGS},
        "random": record.is_random,
        "metrics": _Entries(record.figures),
        "pooled": {name: None if math.isnan(x) else x for name, x in record.pooled.items()},
        "problems": [{key: getattr(each, key) for key in _PROBLEM} for each in record.problems],
        "notes": notes,
        "series": record.series_names,
    }
    if inputs:
        header["inputs"] = {
            name: [None if math.isnan(width) else width, *rest]
            for name, (width, *rest) in inputs.items()
        }
    arrays = {"values": record.values}
    if record.series_names:
        arrays |= {"grid": ChunkedRows(record.grid), "series": record.series}
    with whole_file(path, "wb") as file, ZipFile(file, "w") as archive:
        with TextIOWrapper(archive.open(_HEADER, "w", force_zip64=True), "ascii") as text:
            json.dump(header, text, indent=1, default=functions.as_json)
        for name, rows in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                layout = {"descr": np.dtype(float).str, "fortran_order": False, "shape": rows.shape}
                np.lib.format.write_array_header_1_0(member, layout)
                member.writelines(piece.tobytes() for piece in rows.pieces())


class _Entries(list[Any]):
    """The header's list of metrics, each made as it is written: a large model has a million."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for figure in super().__iter__():
            yield {key: getattr(figure, key) for key in _FIGURE}


def read_study(path: str | PathLike[str]) -> tuple[Model, Settings, Record, list[str], Inputs]:
    try:
        with ZipFile(path) as archive:
            return _read(archive)
    except FileNotFoundError:
        raise
    except (*UNREADABLE, AttributeError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise StudyError(f"{path}: cannot be read as a stored study: {reason}") from None


def _read(archive: ZipFile) -> tuple[Model, Settings, Record, list[str], Inputs]:
    if sum(member.file_size for member in archive.infolist()) > 2 * MOST_ROW_BYTES:
        raise ValueError("it unpacks to more than any study may hold")
    if _HEADER not in archive.namelist():
        raise KeyError(_HEADER)
    header = json.loads(archive.read(_HEADER), object_hook=functions.from_json)
    if header["format"] != FORMAT:
        raise ValueError(f"its format is {header['format']!r}, and this qsim reads {FORMAT}")
    settings = Settings(**{key: header["settings"][key] for key in _SETTINGS})
    check_confidence(settings.confidence)
    record = _record(archive, header, settings.batches or settings.replications)
    inputs = {
        name: InputEffect(math.nan if width is None else width, *rest)
        for name, (width, *rest) in header.get("inputs", {}).items()
    }
    return Model.from_dict(header["model"]), settings, record, header["notes"], inputs


def _record(archive: ZipFile, header: dict[str, Any], rows: int) -> StoredRecord:
    figures = tuple(Figure(*(each[key] for key in _FIGURE)) for each in header["metrics"])
    levels = tuple(header["series"])
    grid = _array(archive, "grid") if levels else None
    series = None if grid is None else _array(archive, "series", (rows, len(levels), len(grid)))
    return StoredRecord(
        version=header["version"],
        is_random=header["random"],
        names=tuple(figure.name for figure in figures),
        values=ChunkedRows(_array(archive, "values", (rows, len(figures)))),
        series_names=levels,
        grid=grid,
        series=ChunkedRows(series),
        figures=figures,
        pooled={name: math.nan if x is None else x for name, x in header["pooled"].items()},
        problems=tuple(
            Problem(each["kind"], tuple(each["nodes"]), *(each[key] for key in _PROBLEM[2:]))
            for each in header["problems"]
        ),
    )


def _array(archive: ZipFile, name: str, shape: tuple[int, ...] | None = None) -> Floats:
    with archive.open(f"{name}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
    if array.dtype.kind != "f" or shape not in (None, array.shape):
        raise ValueError(f"{name}.npy does not fit {_HEADER}")
    return array.astype(np.float64, copy=False)
