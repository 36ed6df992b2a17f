"""Plays six levels of a seed through ARC-AGI-3's own client. Put your own agent in `plan`.

Usage: pip install arc-agi && python3 examples/arc_agent.py [SEED]
"""

import json
import os
import sys
import urllib.request

from arc_agi import Arcade, OperationMode  # type: ignore[import-untyped]
from arcengine import GameAction

URL = os.environ.get("PARLOR_URL", "http://127.0.0.1:8080")
WORDS = ["reset", "up", "down", "left", "right", "launch", "click"]


def plan(seed: int, level: int) -> list[str]:
    """A real agent would study `env.observation_space.frame`. This one asks Parlor's solver."""
    body = json.dumps({"seed": seed, "level": level}).encode()
    with urllib.request.urlopen(f"{URL}/sp80/solve", body, timeout=60) as response:
        return list(json.load(response)["path"])


def main(seed: int = 7) -> None:
    arcade = Arcade(arc_base_url=URL, operation_mode=OperationMode.ONLINE)
    card = arcade.open_scorecard(tags=["example"])
    env = arcade.make(f"sp80s{seed}", scorecard_id=card)
    for level in range(1, env.observation_space.win_levels + 1):
        moves = plan(seed, level)
        for made, move in enumerate(moves):
            word, *pixel = move.split()
            click = dict(zip("xy", map(int, pixel), strict=False))
            reasoning = {"plan": ", ".join(moves[made:])}
            env.step(GameAction.from_id(WORDS.index(word)), click, reasoning)
    scorecard = arcade.close_scorecard(card)
    [run] = scorecard.environments[0].runs
    print(f"Actions {run.level_actions}, par {run.level_baseline_actions}")
    print(f"Won {run.levels_completed} levels, score {scorecard.score:g}")
    print(f"Replay {run.message}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
