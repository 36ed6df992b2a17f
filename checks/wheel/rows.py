"""OpenEnv's client and `reward` play rows, as they are written and from one table of many games."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import datasets
from openenv import GenericEnvClient

import parlor_games as pg

Row = dict[str, Any]


def generate(game: str) -> list[Row]:
    command = ["parlor", "generate", "--solutions", "--game", game, "--count", "2", "--seed", "1"]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def through_json_file(rows: list[Row]) -> datasets.Dataset:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "rows.jsonl"
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return datasets.Dataset.from_json(str(file), cache_dir=folder, keep_in_memory=True)


def check_resets(rows: list[Row]) -> None:
    for row in rows:
        shown_par = None if row.get("rung") else row.get("par")
        with GenericEnvClient(base_url=f"{os.environ['PARLOR_URL']}/openenv/{row['game']}").sync() as env:
            assert env.reset(**row, dense=True).observation["solver_moves"] == shown_par, row
            result = env.step({"move": row["answer"]})
            assert result.done and result.reward == 1, (row, result)


def check_rewards(table: datasets.Dataset) -> None:
    columns = table[:]
    assert pg.reward(columns["answer"], **columns) == [1] * len(table)
    assert pg.reward(["I pass."] * len(table), **columns) == [0] * len(table)


datasets.disable_progress_bars()
datasets.config.HF_HUB_OFFLINE = True
datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False

dealt = [task.to_dict() for game in pg.GAMES for task in pg.dataset(game, 2, seed=1)]
dealt += [task.to_dict() for task in pg.dataset("fix-bolto", 2, seed=1, rung=5)]
generated = [row for game in pg.GAMES if game != "boole" for row in generate(game)]
check_resets(dealt + generated)
for table in datasets.Dataset.from_list(dealt), through_json_file(dealt), through_json_file(generated):
    check_resets(list(table))
    check_rewards(table)
print(f"OpenEnv's client and the reward play {len(dealt + generated)} rows, also from Hugging Face datasets")
