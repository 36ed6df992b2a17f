"""The real OpenEnv client wins a level of every game that has levels."""

import os

import httpx
from openenv import GenericEnvClient  # type: ignore[import-untyped]

URL = os.environ["PARLOR_URL"]

for game in (game["id"] for game in httpx.get(f"{URL}/games").json()["games"]):
    if "level" not in httpx.get(f"{URL}/{game}").json()["options"]:
        continue
    path = httpx.post(f"{URL}/{game}/solve", json={"level": 2}).json()["path"]
    with GenericEnvClient(base_url=f"{URL}/openenv/{game}").sync() as env:
        assert env.reset(level=2, episode_id="check").observation["solver_moves"] == len(path)
        refused = env.step({"move": "nonsense"})
        assert not refused.observation["ok"] and not refused.done, refused
        *_, last = (env.step({"move": move}) for move in path)
        assert last.done and last.observation["outcome"] == "won", last
        assert last.reward == len(path) / (len(path) + 1), last
        assert env.state()["step_count"] == len(path) + 1
    print(f"The OpenEnv client won level 2 of {game}")
