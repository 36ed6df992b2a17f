"""Turning options and rows into the JSON that the native half reads."""

import json
import operator
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, SupportsIndex

from . import _native

COLUMNS = ("game", *_native.BOARD_COLUMNS)
_SIMPLE = frozenset((str, int, bool, type(None)))
# Known by their names, so that pandas need not be installed.
_MISSING = ("NAType", "NaTType")


def plain(value: Any) -> Any:
    """What has been through pandas, NumPy, Arrow or PyTorch, in Python's own types. A gap is `None`."""
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, Mapping):
        # Parquet gives each object the fields of all the others.
        return {name: cell for name, given in value.items() if (cell := plain(given)) is not None}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if hasattr(value, "as_py"):
        return plain(value.as_py())
    is_missing = value != value if isinstance(value, float) else type(value).__name__ in _MISSING
    return None if is_missing else value


def plain_column(cells: Iterable[Any]) -> Iterable[Any]:
    return cells if _SIMPLE.issuperset(map(type, cells)) else [plain(cell) for cell in cells]


def to_json(fields: Mapping[str, Any]) -> str:
    return _ENCODER.encode(
        {name: cell if type(cell) in _SIMPLE else plain(cell) for name, cell in fields.items()}
    )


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


def _refuse(value: object) -> NoReturn:
    raise TypeError(f"an option must be a number, text or a list, not {type(value).__name__}")


_ENCODER = json.JSONEncoder(default=_refuse)
