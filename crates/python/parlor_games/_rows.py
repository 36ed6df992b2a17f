"""Turning options and rows into the JSON that the native half reads."""

import json
import operator
import sys
from collections.abc import Mapping
from typing import Any, SupportsIndex

from . import _native

COLUMNS = ("game", *_native.BOARD_COLUMNS)


def to_json(fields: Mapping[str, Any]) -> str:
    # Pandas has NaN for an empty cell.
    return _ENCODER.encode({name: cell for name, cell in fields.items() if not _is_nan(cell)})


def start_of_row(row: Mapping[str, Any]) -> _native.LazyTask:
    return _native.LazyTask(to_json({name: row[name] for name in COLUMNS if name in row}))


def check_seed(seed: int) -> int:
    return check_whole("seed", seed, 0, 2**64 - 1)


def check_whole(name: str, number: object, least: int, most: int = sys.maxsize) -> int:
    """NumPy's integers pass too, and come back as Python's."""
    if not isinstance(number, SupportsIndex) or not least <= operator.index(number) <= most:
        limit = "up" if most == sys.maxsize else f"to {most}"
        raise _native.ParlorError(f"`{name}` must be a whole number from {least} {limit}, not {number!r}")
    return operator.index(number)


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float) and cell != cell


def _plain(value: Any) -> Any:
    """NumPy's and PyTorch's numbers and arrays, as Python's own."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"an option must be a number, text or a list, not {type(value).__name__}")
    return value.tolist()


_ENCODER = json.JSONEncoder(default=_plain)
