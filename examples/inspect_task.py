"""A whole Parlor suite as one Inspect sample. The model plays over MCP, and the server keeps the score.

Usage: pip install inspect-ai mcp && inspect eval examples/inspect_task.py --model MODEL -T suite=horizon
"""

import os
from typing import Any

import httpx
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import mcp_server_http, mcp_tools
from inspect_ai.util import apply_limits, collect, message_limit

URL = os.environ.get("PARLOR_URL", "http://127.0.0.1:8080")
PROMPT = "Play {game} in session {session} until the task is over. Read the rules first. Play no other task."
MESSAGES_PER_TASK = 300


async def ask(path: str, body: object = None) -> dict[str, Any]:
    async with httpx.AsyncClient(base_url=URL, headers={"X-Agent-Name": "inspect"}, timeout=120) as client:
        answer = await (client.get(path) if body is None else client.post(path, json=body))
    return dict(answer.raise_for_status().json())


async def play(seat: dict[str, str]) -> None:
    """One task, in a conversation of its own. If the model leaves it open, it is given up."""
    server = mcp_server_http(name="parlor", url=f"{URL}/mcp")
    tools = mcp_tools(server, tools=["get_rules", "get_state", "make_move"])
    with apply_limits([message_limit(MESSAGES_PER_TASK)], catch_errors=True):
        await get_model().generate_loop(PROMPT.format(**seat), tools=tools)
    path = "/{game}/s/{session}".format(**seat)
    if (await ask(path))["state"]["task"]["outcome"] == "pending":
        await ask(f"{path}/move", {"move": "give_up"})


@solver
def whole_run(request: dict[str, Any]) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run, played = (await ask("/runs", request))["run"], 0
        # The horizon deals each wave when the one before has ended.
        while not (card := await ask(f"/runs/{run}"))["finished"]:
            seats = card["sessions"][played:]
            await collect(*map(play, seats))
            played += len(seats)
        state.metadata["card"] = {name: card[name] for name in card if name != "sessions"}
        return state

    return solve


@scorer(metrics=[mean()])
def scorecard() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        card = state.metadata["card"]
        return Score(value=card["horizon" if "horizon" in card else "score"], metadata=card)

    return score


@task
def parlor(suite: str = "horizon", seed: int = 1, tasks: int | None = None) -> Task:
    request = {"suite": suite, "seed": seed, "tasks": tasks}
    return Task([Sample(suite)], solver=whole_run(request), scorer=scorecard())
