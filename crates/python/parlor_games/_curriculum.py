"""Tasks that get harder as a model learns."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from . import _native
from ._grading import Grade
from ._rows import check_seed, check_whole, plain, row_of, to_json
from ._tasks import Task, deal


class Curriculum(Iterator[Task]):
    """Endless tasks near the rung that a model wins half the time, chosen as in the `horizon` suite.

    Take a task with `next`, and `record` each attempt at it. Only the last `window` attempts count, so the
    rung follows a model that changes. It never passes `max_rung`, since high rungs take seconds to deal.
    """

    def __init__(
        self,
        game: str = _native.HORIZON_GAME,
        *,
        seed: int = 0,
        split: str = "train",
        window: int = 256,
        max_rung: int = _native.TOP_RUNG,
    ) -> None:
        max_rung = check_whole("max_rung", max_rung, 1, _native.TOP_RUNG)
        self._rungs = [
            _native.Boards(game, to_json({"rung": n + 1, "split": split})) for n in range(max_rung)
        ]
        self._seed, self._dealt = check_seed(seed), 0
        self._results: deque[tuple[int, bool]] = deque(maxlen=check_whole("window", window, 1))

    def __next__(self) -> Task:
        wave, _ = _native.next_wave(list(self._results))
        rung = min(wave[self._dealt % len(wave)], len(self._rungs))
        self._dealt += 1
        return deal(self._rungs[rung - 1], self._seed, self._dealt - 1)

    def record(self, task: Task | Mapping[str, Any], result: Grade | bool) -> None:
        """Counts one attempt at a task or its row: its grade, or whether it was won."""
        rung = task.rung if isinstance(task, Task) else plain(row_of(task).get("rung"))
        if rung is None or rung not in range(1, _native.TOP_RUNG + 1):
            raise _native.ParlorError("that task has no rung; record the tasks that the curriculum gave")
        if not isinstance(result, Grade) and result not in (True, False):
            raise TypeError(f"record a Grade, or True for a win and False for a loss, not {result!r}")
        self._results.append(
            (int(rung), result.outcome == "won" if isinstance(result, Grade) else bool(result))
        )

    @property
    def horizon(self) -> float:
        """The rung that the recent attempts win half the time, or `max_rung` if that is lower."""
        return min(_native.next_wave(list(self._results))[1], len(self._rungs))
