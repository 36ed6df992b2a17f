"""A taskset for Verifiers 0.4: one reply for each board, which earns the dense reward.

Usage: pip install '.[verifiers]' && PYTHONPATH=examples vf-eval verifiers-taskset --no-push
  --env.agent.harness.id null --env.agent.runtime.type subprocess
  --model MODEL --client.base-url URL --client.api-key-var OPENAI_API_KEY
"""

from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

import parlor_games as pg

__all__ = ["ParlorTaskset"]


class Board(vf.TaskData):
    row: dict[str, Any]


class ParlorTask(vf.Task[Board]):
    @vf.reward(weight=1.0)
    async def dense(self, trace: vf.Trace) -> float:
        return pg.grade(self.data.row, trace.last_reply).reward or 0.0


class ParlorTaskset(vf.Taskset[ParlorTask]):
    def load(self) -> Iterator[ParlorTask]:
        for task in pg.dataset("color-sort", size=100, seed=1, rung=5):
            yield ParlorTask(Board(id=task.id, prompt=task.prompt, row=task.to_dict()), self.config.task)
