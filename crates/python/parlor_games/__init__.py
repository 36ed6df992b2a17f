"""Puzzles for training and evaluating models: unlimited proven boards, exact par and a dense reward."""

from typing import TYPE_CHECKING, Any

from . import _native
from ._curriculum import Curriculum
from ._grading import Grade, grade, grade_batch, reward
from ._native import ParlorError
from ._tasks import Dataset, Task, dataset

if TYPE_CHECKING:
    from .env import Env

__all__ = [
    "GAMES",
    "Curriculum",
    "Dataset",
    "Grade",
    "ParlorError",
    "Task",
    "dataset",
    "grade",
    "grade_batch",
    "make",
    "reward",
]
__version__ = _native.VERSION

GAMES = tuple(_native.GAMES)


def make(game: str, *, dense: bool = True, **options: Any) -> "Env":
    """A Gymnasium environment of a game. It takes the options of `dataset`, but has no default `split`.

    The rewards of an episode add up to `Grade.reward`, or with `dense=False` to `Grade.score`.
    """
    from .env import Env

    return Env(game, dense=dense, **options)
