"""Collects training episodes with the OpenEnv client. Put your own policy in `choose`.

Usage: pip install openenv && python3 examples/openenv_client.py
"""

import os
import random
from typing import Any

from openenv import GenericEnvClient  # type: ignore[import-untyped]

URL = os.environ.get("PARLOR_URL", "http://127.0.0.1:8080")


def choose(observation: dict[str, Any]) -> object:
    """A model would read `observation["text"]`, and answer with a move such as "0-3"."""
    return random.choice(observation["legal_moves"])


def main() -> None:
    with GenericEnvClient(base_url=f"{URL}/openenv/fix-bolto").sync() as env:
        for seed in range(5):
            result, total = env.reset(level=3, seed=seed, split="train", dense=True), 0.0
            while not result.done:
                result = env.step({"move": choose(result.observation)})
                total += result.reward
            end = result.observation
            print(f"seed {seed}: {end['outcome']} after {end['moves']} moves, return {total:.2f}")


if __name__ == "__main__":
    main()
