"""Plays a benchmark run with the standard library alone. Put your own agent in `choose`.

Usage: python3 examples/agent.py [SUITE]
"""

import json
import os
import random
import sys
import urllib.request
from typing import Any

URL = os.environ.get("PARLOR_URL", "http://127.0.0.1:8080")


def post(path: str, body: dict[str, Any]) -> dict[str, Any]:
    request = urllib.request.Request(URL + path, json.dumps(body).encode(), {"X-Agent-Name": "example"})
    with urllib.request.urlopen(request, timeout=60) as response:
        return dict(json.load(response))


def choose(rules: str, state: dict[str, Any]) -> object:
    """A model would read `rules` and `state["text"]`, and answer with a move such as "0-3"."""
    return random.choice(state["legal_moves"])


def main(suite: str = "smoke") -> None:
    answer = post("/runs", {"suite": suite})
    while task := answer["next_task"]:
        answer = {"state": task["state"]}
        while "outcome" not in answer:
            move = choose(task["rules"], answer["state"])
            answer = post(f"/{task['game']}/s/{task['session']}/move", {"move": move})
        print(f"{task['game']:<12}{answer['outcome']:<14}{answer['score']:.2f}")
    card = answer["scorecard"]
    low, high = card["ci95"]
    print(f"Score {card['score']:.2f}, 95% interval {low:.2f} to {high:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
