"""Grading a model's replies."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from . import _native
from ._replies import Reply, has_thought_apart, opens_thought, text_of, texts_of
from ._rows import COLUMNS, check_whole, plain_column, start_of_row
from ._tasks import Task, start_of


@dataclass
class Grade:
    """What a reply earns. Only a win on a board too hard to prove has no score and no reward."""

    score: float | None
    """As in a benchmark: par divided by the actions for a win, or on a rung 1; else 0."""
    reward: float | None
    """For training: above 0.5 for a win, and below it by how near a loss came. In Boole, by best moves."""
    progress: float | None
    """How much of the way to a win was covered at best. Boole has none."""
    outcome: str
    """`won`, `lost`, `out_of_moves`, `gave_up` if the moves stop early, or in Boole `finished`."""
    actions: int
    refused: int
    """1 if the reply stopped at an illegal move, or held no move."""
    _task: Task | Mapping[str, Any] = field(repr=False, compare=False)
    _reply: str = field(repr=False, compare=False)

    @cached_property
    def review(self) -> dict[str, Any]:
        """Each move's grade, with `accuracy` and `first_fatal`. It searches when first read."""
        review: dict[str, Any] = json.loads(_native.review(start_of(self._task), self._reply))
        return review


def grade(task: Task | Mapping[str, Any], reply: Reply) -> Grade:
    """Plays a reply's moves on a task or its row, up to the first illegal one."""
    text = text_of(reply)
    return Grade(*_native.grade(start_of(task), text), task, text)


def grade_batch(
    tasks: Iterable[Task | Mapping[str, Any]], replies: Iterable[Reply], *, threads: int | None = None
) -> list[Grade]:
    """As `grade` for each pair, on all cores unless `threads` says how many."""
    threads = None if threads is None else check_whole("threads", threads, 1)
    if hasattr(tasks, "keys"):
        raise TypeError('give a list of tasks or rows, such as `frame.to_dict("records")`, not their columns')
    listed, texts = list(tasks), texts_of(replies)
    if len(listed) != len(texts):
        raise _native.ParlorError(
            f"there are {len(listed)} tasks and {len(texts)} replies; give one for each"
        )
    graded = _native.grade_batch([start_of(task) for task in listed], texts, threads)
    return [Grade(*figures, task, text) for figures, task, text in zip(graded, listed, texts, strict=True)]


def reward(
    completions: Iterable[Reply],
    *,
    prompts: Iterable[Reply] | None = None,
    thinking: bool = False,
    **columns: Any,
) -> list[float | None]:
    """For TRL: the `Grade.reward` of each completion, given the columns of `Task.to_dict()`.

    A thought that a prompt opens holds only drafts until the completion closes it. Give `thinking=True` if
    it is opened by a chat template that `prompts` have yet to go through.
    """
    replies = completions if isinstance(completions, str) else list(completions)
    texts, names = texts_of(replies), [name for name in COLUMNS if columns.get(name) is not None]
    if not names:
        raise _native.ParlorError(
            "no column says what was played; keep those of Task.to_dict() in the data set"
        )
    for name in names:
        if isinstance(columns[name], str | int) or len(columns[name]) != len(texts):
            raise _native.ParlorError(f"`{name}` must be a list with one value for each completion")
    if thinking or prompts is not None:
        texts = _with_open_thoughts(replies, texts, None if thinking else prompts)
    starts = []
    # A task's attempts stand in a row, and share one proof of its par.
    for cells, group in groupby(zip(*(plain_column(columns[name]) for name in names), strict=True)):
        starts += [start_of_row(dict(zip(names, cells, strict=True)))] * len(list(group))
    return [figures[1] for figures in _native.grade_batch(starts, texts, None)]


def _with_open_thoughts(
    replies: Iterable[Reply], texts: list[str], prompts: Iterable[Reply] | None
) -> list[str]:
    """Without `prompts`, every text starts within a thought."""
    are_open = [True] * len(texts) if prompts is None else [opens_thought(prompt) for prompt in prompts]
    if len(are_open) != len(texts):
        raise _native.ParlorError("`prompts` must be a list with one value for each completion")
    return [
        "<think>" + text if is_open and not has_thought_apart(reply) else text
        for reply, text, is_open in zip(replies, texts, are_open, strict=True)
    ]
