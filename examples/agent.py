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


def ask(path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(URL + path, data, {"X-Agent-Name": "example"})
    with urllib.request.urlopen(request, timeout=60) as response:
        return dict(json.load(response))


def choose(rules: str, state: dict[str, Any]) -> object:
    """A model would read `rules` and `state["text"]`, and answer with a move such as "0-3"."""
    return random.choice(state["legal_moves"])


def main(suite: str = "smoke") -> None:
    answer = ask("/runs", {"suite": suite})
    run = answer["run"]
    while task := answer["next_task"]:
        answer = {"state": task["state"]}
        while "outcome" not in answer:
            move = choose(task["rules"], answer["state"])
            answer = ask(f"/{task['game']}/s/{task['session']}/move", {"move": move})
        print(f"{task['game']:<12}{answer['outcome']:<14}{answer['score']:.2f}")
        while "next_step" in answer:  # The next boards are still being dealt.
            answer = ask(f"/runs/{run}")
    card = ask(f"/runs/{run}")
    name, interval = ("horizon", "horizon_ci95") if "horizon" in card else ("score", "ci95")
    low, high = card[interval]
    print(f"{name.title()} {card[name]:.2f}, 95% interval {low:.2f} to {high:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
