"""A Parlor suite as an Inspect task. The model plays over MCP, and the server keeps the score.

Usage: pip install inspect-ai mcp && inspect eval examples/inspect_task.py --model MODEL -T suite=core
"""

import os
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

import httpx
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver, use_tools
from inspect_ai.tool import mcp_server_http, mcp_tools

URL = os.environ.get("PARLOR_URL", "http://127.0.0.1:8080")
PROMPT = "Play {game} in session {session} until the task is over. Read the rules first. Play no other task."


@solver
def fresh_session(run_of: Callable[[int], dict[str, Any]]) -> Solver:
    """A session is one attempt, so each epoch or retry of a sample takes its session from another run."""
    attempts: Counter[int | str] = Counter()

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run = run_of(attempts[state.sample_id])
        attempts[state.sample_id] += 1
        state.metadata["run"] = run["run"]
        state.user_prompt.text = PROMPT.format(**run["tasks"][int(state.sample_id) - 1])
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def scorecard() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        async with httpx.AsyncClient() as client:
            card = (await client.get(f"{URL}/runs/{state.metadata['run']}")).raise_for_status().json()
        result = card["tasks"][int(state.sample_id) - 1]
        return Score(value=result["score"], answer=result["outcome"], metadata=result)

    return score


@task
def parlor(suite: str = "smoke", seed: int = 1) -> Task:
    @cache
    def run_of(attempt: int) -> dict[str, Any]:
        body, name = {"suite": suite, "seed": seed}, {"X-Agent-Name": "inspect"}
        return dict(httpx.post(f"{URL}/runs", json=body, headers=name, timeout=60).raise_for_status().json())

    server = mcp_server_http(name="parlor", url=f"{URL}/mcp")
    return Task(
        dataset=[Sample(task["game"], id=number) for number, task in enumerate(run_of(0)["tasks"], 1)],
        setup=fresh_session(run_of),
        solver=[use_tools(mcp_tools(server, tools=["get_rules", "get_state", "make_move"])), generate()],
        scorer=scorecard(),
        message_limit=300,
    )
