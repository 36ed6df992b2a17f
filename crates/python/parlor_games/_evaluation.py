"""A benchmark run that a function plays."""

import inspect
import json
import os
from collections.abc import Callable, Iterable
from typing import Any, Literal

from . import _native
from ._replies import Reply, text_of, texts_of
from ._rows import check_seed, to_json


def evaluate(
    policy: Callable[[str], Reply] | Callable[[list[str]], Iterable[Reply]],
    suite: str = "horizon",
    *,
    batch: bool = False,
    seed: int | None = None,
    tasks: int | None = None,
    repeats: int | None = None,
    protocol: Literal["turns", "plan"] = "turns",
    name: str = "policy",
    tools: Literal["none", "code", "undeclared"] = "none",
    hide_legal_moves: bool = False,
    hide_par: bool = False,
    database: str | os.PathLike[str] | None = None,
    journals: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Plays a suite as `parlor bench` does, whose flags the options are, and returns the scorecard.

    `policy` takes a prompt and returns a reply, and plays one task after another. With `batch=True` it takes
    a list with the prompt of each open task, and returns a reply for each. It is called on this thread, and
    what it raises ends the run.
    """
    if not callable(policy):
        raise TypeError(f"a policy is a function from a prompt to a reply, not {type(policy).__name__}")
    if inspect.iscoroutinefunction(policy):
        raise TypeError("a policy must not be async; give a plain function that calls asyncio.run")
    if protocol not in ("turns", "plan"):
        raise _native.ParlorError(f'`protocol` must be "turns" or "plan", not {protocol!r}')
    if tools not in ("none", "code", "undeclared"):
        raise _native.ParlorError(f'`tools` must be "none", "code" or "undeclared", not {tools!r}')
    ask: Callable[[Any], Any] = policy

    def replies(prompts: list[str]) -> list[str]:
        return texts_of(ask(prompts)) if batch else [text_of(ask(prompt)) for prompt in prompts]

    request = {
        "suite": suite,
        "seed": None if seed is None else check_seed(seed),
        "tasks": tasks,
        "repeats": repeats,
        "protocol": protocol,
        "tools": tools,
        "legal_moves": not hide_legal_moves,
        "solver_moves": False if hide_par else None,
    }
    evaluation = {
        "name": name,
        "batch": bool(batch),
        "request": request,
        "database": _place(database, "PARLOR_DATABASE"),
        "journals": _place(journals, "PARLOR_JOURNALS"),
    }
    card: dict[str, Any] = json.loads(_native.evaluate(to_json(evaluation), replies))
    return card


def _place(given: str | os.PathLike[str] | None, variable: str) -> str | None:
    return (os.environ.get(variable) or None) if given is None else os.fspath(given)
