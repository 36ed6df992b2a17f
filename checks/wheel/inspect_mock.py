"""Runs both Inspect examples for two epochs, with a mock model that plays only in the first."""

import itertools
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

import httpx
import inspect_ai
from inspect_ai.model import ChatMessage, ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score

import parlor_games as pg

URL = os.environ["PARLOR_URL"]
EXAMPLES = Path(__file__).parents[2] / "examples"
ANSWERS = {task.prompt: task.answer for task in pg.dataset("color-sort", 2, split="test", rung=5)}

Player = Callable[[list[ChatMessage]], ModelOutput]


def plan(game: str, shown: str) -> object:
    """Solves the board that `get_state` showed, and gives up where it showed no stacks."""
    if not game.endswith(("-sort", "-bolto")):
        return ["give_up"]
    board = [stack.split() for stack in re.findall(r"^\d+: \[(.*)\]$", shown, re.MULTILINE)]
    return httpx.post(f"{URL}/{game}/solve", json={"board": board}).raise_for_status().json()["path"]


def play_over_mcp(messages: list[ChatMessage]) -> ModelOutput:
    [(game, session)] = re.findall(r"Play (\S+) in session (\S+)", messages[0].text)
    match [message.text for message in messages if message.role == "tool"]:
        case []:
            return ModelOutput.for_tool_call("mock", "get_state", {"session": session})
        case [shown]:
            return ModelOutput.for_tool_call(
                "mock", "make_move", {"session": session, "moves": plan(game, shown)}
            )
        case _:
            return ModelOutput.from_content("mock", "Done.")


def answer_at_once(messages: list[ChatMessage]) -> ModelOutput:
    return ModelOutput.from_content("mock", ANSWERS[messages[0].text])


def evaluate(example: str, player: Player, prompts: int, **task_args: object) -> list[Score]:
    """The score of each sample, epoch by epoch. The model passes after that many prompts."""
    begun = itertools.count()

    def reply(messages: list[ChatMessage], *_: object) -> ModelOutput:
        plays = len(messages) > 1 or next(begun) < prompts
        output = player(messages) if plays else ModelOutput.from_content("mock", "I pass.")
        # Without a count of its own, Inspect would download a tokenizer to make one.
        output.usage = ModelUsage()
        return output

    with tempfile.TemporaryDirectory() as logs:
        model, path = get_model("mockllm/model", custom_outputs=reply), os.path.relpath(EXAMPLES / example)
        [log] = inspect_ai.eval(
            path, model, task_args=task_args, epochs=2, max_samples=1, log_dir=logs, display="none"
        )
        assert log.status == "success" and log.samples, log.error
        return [score for sample in log.samples for score in (sample.scores or {}).values()]


def outcomes(score: Score) -> list[str]:
    assert score.metadata and score.metadata["finished"], score
    return [task["outcome"] for task in score.metadata["tasks"]]


played, passed = evaluate("inspect_task.py", play_over_mcp, 5, suite="smoke")
assert (outcomes(played), outcomes(passed)) == (["won"] * 3 + ["gave_up"] * 2, ["gave_up"] * 5)
assert played.as_float() == 0.6 and passed.as_float() == 0, (played, passed)
played, passed = evaluate("inspect_task.py", play_over_mcp, 4, tasks=8)
assert outcomes(played) == ["won"] * 4 + ["gave_up"] * 4 and outcomes(passed) == ["gave_up"] * 8
assert played.metadata and played.as_float() == played.metadata["horizon"] > passed.as_float()
results = [(score.answer, score.value) for score in evaluate("inspect_dataset.py", answer_at_once, 2, size=2)]
assert results == [("won", 1)] * 2 + [("gave_up", 0)] * 2, results
print("Inspect's mock model scored only in the epoch that it played")
