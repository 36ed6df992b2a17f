"""Runs the TRL example with the flags given, and checks what the trainer hands to the reward."""

import runpy
from pathlib import Path
from typing import Any
from unittest.mock import patch

import parlor_games as pg

real_reward = pg.reward
paid: list[list[float | None]] = []


def checked_reward(completions: list[Any], **columns: Any) -> list[float | None]:  # noqa: ANN401
    # So small a model may earn nothing, so perfect replies show that the boards arrive whole.
    perfect = [
        [chat[0] | {"content": text}] for chat, text in zip(completions, columns["answer"], strict=True)
    ]
    assert real_reward(perfect, **columns) == [1] * len(completions)
    paid.append(real_reward(completions, **columns))
    return paid[-1]


with patch.object(pg, "reward", checked_reward):
    trainer = runpy.run_path(str(Path(__file__).parents[2] / "examples/trl_grpo.py"))["trainer"]
assert len(paid) == trainer.state.global_step == trainer.args.max_steps, paid
print(f"TRL took {len(paid)} steps, with rewards of {paid}")
