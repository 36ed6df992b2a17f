"""Runs both Inspect examples for three epochs, with a mock model that plays only in the first."""

import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

import httpx
import inspect_ai
from inspect_ai.model import ChatMessage, ModelOutput, ModelUsage, get_model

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


def evaluate(example: str, player: Player, samples: int) -> list[tuple[object, object]]:
    """The outcome and score of each sample, epoch by epoch."""
    begun = 0

    def reply(messages: list[ChatMessage], *_: object) -> ModelOutput:
        nonlocal begun
        begun += len(messages) == 1
        output = player(messages) if begun <= samples else ModelOutput.from_content("mock", "I pass.")
        # Without a count of its own, Inspect would download a tokenizer to make one.
        output.usage = ModelUsage()
        return output

    with tempfile.TemporaryDirectory() as logs:
        model, path = get_model("mockllm/model", custom_outputs=reply), os.path.relpath(EXAMPLES / example)
        [log] = inspect_ai.eval(
            path, model, limit=samples, epochs=3, max_samples=1, log_dir=logs, display="none"
        )
        assert log.status == "success" and log.samples, log.error
        scores = [score for sample in log.samples for score in (sample.scores or {}).values()]
    return [(score.answer, score.value) for score in scores]


results = evaluate("inspect_task.py", play_over_mcp, 5)
assert results == [("won", 1)] * 3 + [("gave_up", 0)] * 2 + [("pending", 0)] * 10, results
results = evaluate("inspect_dataset.py", answer_at_once, 2)
assert results == [("won", 1)] * 2 + [("gave_up", 0)] * 4, results
print("Inspect's mock model scored only in the epoch that it played")
