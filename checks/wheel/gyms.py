"""Gymnasium's own checker tries every game, and Reasoning Gym deals and scores each through its registry."""

import runpy
import warnings
from pathlib import Path

import reasoning_gym
from gymnasium.utils.env_checker import check_env

import parlor_games as pg

EXAMPLES = Path(__file__).parents[2] / "examples"

for game in pg.GAMES:
    with warnings.catch_warnings(action="error"):
        check_env(pg.make(game, render_mode="ansi"))
print("Gymnasium's check_env accepts every game without a warning")

mixed = runpy.run_path(str(EXAMPLES / "reasoning_gym_dataset.py"))["tasks"]
assert {entry["metadata"]["source_dataset"] for entry in mixed} == {"parlor", "tower_of_hanoi"}
assert all(mixed.score_answer(entry["answer"], entry) == 1 for entry in mixed)

for game in pg.GAMES:
    entries = reasoning_gym.create_dataset("parlor", game=game, size=2, seed=3)
    for entry, task in zip(entries, pg.dataset(game, 2, seed=3), strict=True):
        assert entry["question"] == task.prompt
        assert entries.score_answer(entry["answer"], entry) == 1
        assert reasoning_gym.get_score_answer_fn("parlor")(entry["answer"], entry) == 1
        assert entries.score_answer(None, entry) == 0
print("Reasoning Gym deals and scores every game")
