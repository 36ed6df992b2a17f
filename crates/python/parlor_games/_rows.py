"""Turning options and rows into the JSON that the native half reads."""

import json
import operator
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, SupportsIndex

from . import _native

COLUMNS = ("game", *_native.BOARD_COLUMNS)
# A row of `parlor export` holds its task in these.
_EXPORTED = ("game", "run", "suite", "replay", "deal", "goal", "terms", "refused", "outcome")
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


def row_of(row: Any) -> Mapping[str, Any]:
    """Takes a row as any table gives it: a mapping, a pandas series, a named tuple or a NumPy record."""
    if isinstance(row, Mapping):
        return row
    if hasattr(row, "keys"):
        return dict(row)
    if names := getattr(row, "_fields", None) or getattr(getattr(row, "dtype", None), "names", None):
        return dict(zip(names, row, strict=True))
    raise TypeError(f"give a Task or its row from to_dict(), not {type(row).__name__}")


def board_columns(row: Mapping[str, Any]) -> dict[str, Any]:
    """The cells that say which board a row is about. CSV writes a gap as an empty text."""
    names = _EXPORTED if "deal" in row and "replay" in row else COLUMNS
    cells = {name: plain(row[name]) for name in names if name in row}
    cells = {name: cell for name, cell in cells.items() if cell not in (None, "")}
    # The sort games' boards look alike, so a data set's would be graded by the rules of another.
    if "game" not in cells and "split" in cells and "board" in cells:
        raise _native.ParlorError("this row has lost its `game`; keep the columns of Task.to_dict()")
    return cells


def start_of_row(row: Mapping[str, Any]) -> _native.LazyTask:
    return _native.LazyTask(_ENCODER.encode(board_columns(row)))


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
