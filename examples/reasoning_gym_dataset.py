"""Mixes Parlor's boards with a data set of Reasoning Gym's own, and scores an answer to each.

Usage: pip install '.[reasoning-gym]' && python3 examples/reasoning_gym_dataset.py
"""

import reasoning_gym
from reasoning_gym.composite import DatasetSpec

import parlor_games.reasoning_gym  # noqa: F401 (It registers "parlor".)

parts = [DatasetSpec("parlor", 2, {"game": "color-sort", "rung": 5}), DatasetSpec("tower_of_hanoi", 1, {})]
tasks = reasoning_gym.create_dataset("composite", size=10, seed=1, datasets=parts)
for entry in tasks:
    reply = entry["answer"]  # A model would answer `entry["question"]`.
    print(entry["metadata"]["source_dataset"], tasks.score_answer(reply, entry))
