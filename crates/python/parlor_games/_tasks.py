"""Tasks, and lazy data sets of them."""

import json
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, SupportsIndex, overload

from . import _native
from ._rows import check_seed, check_whole, row_of, start_of_row, to_json


@dataclass(frozen=True, kw_only=True)
class Task:
    """One board to be solved in one reply."""

    id: str
    """Equal for boards that are the same puzzle."""
    game: str
    split: str
    prompt: str = field(repr=False)
    """What `parlor bench --protocol plan` tells a model."""
    answer: str = field(repr=False)
    """A perfect reply to the prompt."""
    par: int | None
    """The proven fewest moves. Boole has none."""
    rung: int | None = None
    board: str | None = field(default=None, repr=False)
    """As JSON text, so that one table can hold every game. Boole has a seed, a mode and a length instead."""
    capacity: int | None = field(default=None, repr=False)
    seed: int | None = field(default=None, repr=False)
    mode: str | None = field(default=None, repr=False)
    length: int | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """A row for a data set, with the same columns in every game."""
        return {name: getattr(self, name) for name in _NAMES}

    @cached_property
    def _start(self) -> _native.LazyTask:
        return start_of_row(self.to_dict())

    def __getstate__(self) -> dict[str, Any]:
        return self.to_dict()


_NAMES = [column.name for column in fields(Task)]


def start_of(task: Task | Mapping[str, Any]) -> _native.LazyTask:
    return task._start if isinstance(task, Task) else start_of_row(row_of(task))


def boards_of(game: str, options: Mapping[str, Any]) -> _native.Boards:
    # A board of one's own lies in whichever split it does.
    own_board = {} if options.get("board") is None else {"split": None}
    return _native.Boards(game, to_json({**options, **own_board}))


def deal(boards: _native.Boards, seed: int, index: int) -> Task:
    text, start = boards.example(seed, index)
    row = json.loads(text)
    if "board" in row:
        row["board"] = json.dumps(row["board"], separators=(",", ":"))
    task = Task(**{name: row.get(name) for name in _NAMES})
    # It spares proving par again.
    vars(task)["_start"] = start
    return task


class Dataset(Sequence[Task]):
    """Tasks that are dealt when they are asked for. Make one with `dataset`."""

    def __init__(self, boards: _native.Boards, seed: int, indices: range) -> None:
        self._boards, self._seed, self._indices = boards, seed, indices

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Task: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Task | Dataset":
        if isinstance(index, slice):
            return Dataset(self._boards, self._seed, self._indices[index])
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no task {index} among {len(self)}; ask for a larger `size`")
        return deal(self._boards, self._seed, self._indices[index])

    def __iter__(self) -> Iterator[Task]:
        return (deal(self._boards, self._seed, index) for index in self._indices)

    def __repr__(self) -> str:
        game, options = self._boards.__getnewargs__()
        return f"<Dataset of {len(self)} {game} tasks, seed {self._seed}, {options}>"


def dataset(
    game: str, size: int = 1_000, *, seed: int = 0, split: str | None = "train", **options: Any
) -> Dataset:
    """`size` tasks of a game. The same arguments give the same tasks, and a larger size only adds some.

    Choose the boards by `rung`, by `level`, or by their shape: `colors`, `capacity`, `empty`, `difficulty`,
    `min_moves` and `max_moves`. Boole takes `mode` and `length`. Benchmarks deal from the split "test".
    """
    boards = boards_of(game, {"split": split, **options})
    return Dataset(boards, check_seed(seed), range(check_whole("size", size, 0)))
