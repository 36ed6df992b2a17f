"""Boards of the test split as an Inspect task, each to be solved in one reply. It needs no server.

Usage: pip install '.[inspect]' && inspect eval examples/inspect_dataset.py --model MODEL -T rung=8
"""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState

import parlor_games as pg


@scorer(metrics=[mean(), stderr()])
def against_par() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        grade = pg.grade(state.metadata, state.output.completion)
        return Score(value=grade.score or 0.0, answer=grade.outcome)

    return score


@task
def parlor_boards(game: str = "color-sort", rung: int = 5, size: int = 100) -> Task:
    boards = pg.dataset(game, size, split="test", rung=rung)
    return Task([Sample(board.prompt, metadata=board.to_dict()) for board in boards], scorer=against_par())
