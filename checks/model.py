"""Checks a real model's run: its scorecard, named as the argument, against its export on standard input."""

import json
import math
import re
import sys
from pathlib import Path

card = json.loads(Path(sys.argv[1]).read_text())
tasks = [json.loads(line) for line in sys.stdin]
assert card["finished"] and len(tasks) == 2, card

for task in tasks:
    [call] = task["calls"]
    assert (call["model"], call["finish_reason"]) == ("smol", "stop"), call
    assert re.fullmatch(r"MOVES: \d-\d(, \d-\d)*", call["reply"]), call
    assert call["prompt_tokens"] > 100 and 5 < call["completion_tokens"] <= 64 and call["seconds"] > 0, call
    assert task["tokens"] == call["prompt_tokens"] + call["completion_tokens"], task

    # A plan is played up to its first illegal move.
    offered, made = re.findall(r"\d-\d", call["reply"]), [move for move in task["moves"] if move != "give_up"]
    assert made == offered[: len(made)] and task["actions"] == len(made) + task["refused"] > 0, task

assert card["tokens"] == sum(task["tokens"] for task in tasks) and not card["tokens_estimated"], card
assert math.isclose(card["cost"], (card["prompt_tokens"] + 2 * card["completion_tokens"]) / 1e6), card
assert (card["unreadable"], card["max_tokens"]) == (0, 64) and "grammar" in card["extra_body"], card
print(f"The model played {len(tasks)} tasks with {card['tokens']} tokens in {card['seconds']:.0f} s")
