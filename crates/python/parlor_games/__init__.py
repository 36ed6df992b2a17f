"""Puzzles for training and evaluating models: unlimited proven boards, exact par and a dense reward."""

from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._curriculum import Curriculum
from ._evaluation import evaluate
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
    "evaluate",
    "grade",
    "grade_batch",
    "make",
    "reward",
]
__version__ = _native.VERSION

GAMES = tuple(_native.GAMES)


def make(
    game: str, *, dense: bool = True, observation: Literal["board", "prompt"] = "board", **options: Any
) -> "Env":
    """A Gymnasium environment of a game. It takes the options of `dataset`.

    The rewards of an episode add up to `Grade.reward`, or with `dense=False` to `Grade.score`.
    With `observation="prompt"`, each observation is what `parlor bench` would tell a model on that turn.
    """
    from .env import Env

    return Env(game, dense=dense, observation=observation, **options)
