"""A Parlor suite as an Inspect task. The model plays over MCP, and the server keeps the score.

Usage: pip install inspect-ai mcp && inspect eval examples/inspect_task.py --model MODEL -T suite=core
"""

import os

import httpx
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate, use_tools
from inspect_ai.tool import mcp_server_http, mcp_tools

URL = os.environ.get("PARLOR_URL", "http://127.0.0.1:8080")
PROMPT = "Play {game} in session {session} until the task is over. Read the rules first. Play no other task."


@scorer(metrics=[mean(), stderr()])
def scorecard(run: str) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        async with httpx.AsyncClient() as client:
            card = (await client.get(f"{URL}/runs/{run}")).raise_for_status().json()
        result = card["tasks"][int(state.sample_id) - 1]
        return Score(value=result["score"], answer=result["outcome"], metadata=result)

    return score


@task
def parlor(suite: str = "smoke", seed: int = 1) -> Task:
    body, name = {"suite": suite, "seed": seed}, {"X-Agent-Name": "inspect"}
    run = httpx.post(f"{URL}/runs", json=body, headers=name, timeout=60).raise_for_status().json()
    server = mcp_server_http(name="parlor", url=f"{URL}/mcp")
    return Task(
        dataset=[Sample(PROMPT.format(**task), id=number) for number, task in enumerate(run["tasks"], 1)],
        solver=[use_tools(mcp_tools(server, tools=["get_rules", "get_state", "make_move"])), generate()],
        scorer=scorecard(run["run"]),
        message_limit=300,
    )
