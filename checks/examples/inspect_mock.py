"""Runs the Inspect example with a mock model that wins the sort games through real tool calls."""

import os
import re
import tempfile

import httpx
import inspect_ai
from inspect_ai.model import ChatMessage, ModelOutput, ModelUsage, get_model

URL = os.environ["PARLOR_URL"]


def plan(game: str, shown: str) -> object:
    """Solves the board that `get_state` showed, and gives up where it showed no stacks."""
    if not game.endswith(("-sort", "-bolto")):
        return ["give_up"]
    board = [stack.split() for stack in re.findall(r"^\d+: \[(.*)\]$", shown, re.MULTILINE)]
    return httpx.post(f"{URL}/{game}/solve", json={"board": board}).raise_for_status().json()["path"]


def reply(messages: list[ChatMessage], *_: object) -> ModelOutput:
    [(game, session)] = re.findall(r"Play (\S+) in session (\S+)", messages[0].text)
    match [message.text for message in messages if message.role == "tool"]:
        case []:
            output = ModelOutput.for_tool_call("mock", "get_state", {"session": session})
        case [shown]:
            arguments = {"session": session, "moves": plan(game, shown)}
            output = ModelOutput.for_tool_call("mock", "make_move", arguments)
        case _:
            output = ModelOutput.from_content("mock", "Done.")
    # Without a count of its own, Inspect would download a tokenizer to make one.
    output.usage = ModelUsage()
    return output


with tempfile.TemporaryDirectory() as logs:
    model = get_model("mockllm/model", custom_outputs=reply)
    [log] = inspect_ai.eval("examples/inspect_task.py", model=model, log_dir=logs, display="none")
    assert log.status == "success" and log.samples, log.error
    scores = [score for sample in log.samples for score in (sample.scores or {}).values()]
results = [(score.answer, score.value) for score in scores]
assert results == [("won", 1)] * 3 + [("gave_up", 0)] * 2, results
print("Inspect's mock model won the sort games over MCP")
