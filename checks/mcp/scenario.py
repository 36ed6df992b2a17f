"""The game that each version of the Python client plays, over the transport named on the command line."""

import asyncio
import json
import os
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from importlib.metadata import version
from typing import Any, Protocol
from urllib.request import urlopen

from mcp import StdioServerParameters
from mcp.types import CallToolResult, ListToolsResult

Json = dict[str, Any]
Server = str | StdioServerParameters

LEVEL = 5
TOOLS = {"list_games", "get_rules", "new_game", "get_state", "make_move"}
UNKNOWN_SESSION = "a0000000-0000-4000-8000-000000000000"


class Client(Protocol):
    async def list_tools(self) -> ListToolsResult: ...
    async def call_tool(self, name: str, arguments: Json) -> CallToolResult: ...


def expect(what: str, actual: object, wanted: object) -> None:
    if actual != wanted:
        raise AssertionError(f"{what}: wanted {wanted!r}, got {actual!r}")


async def call(client: Client, tool: str, *, fails: bool = False, **arguments: object) -> Json:
    # The versions name their attributes differently, but agree on the wire names.
    result = (await client.call_tool(tool, arguments)).model_dump(by_alias=True)
    expect(f"isError of {result}", result["isError"], fails)
    return result


async def check_tools(client: Client) -> None:
    tools = {tool.name: tool.model_dump(by_alias=True) for tool in (await client.list_tools()).tools}
    expect("missing tools", TOOLS - tools.keys(), set())
    # Without a schema the client would have nothing to hold the results against.
    expect("make_move has an outputSchema", bool(tools["make_move"]["outputSchema"]), True)


async def check_game(client: Client, path: list[str]) -> None:
    start = (await call(client, "new_game", game="fix-bolto", level=LEVEL))["structuredContent"]
    session, state = start["session"], start["state"]

    refusal = (await call(client, "make_move", session=session, move="0-0"))["structuredContent"]
    expect("ok of an illegal move", refusal["ok"], False)
    expect("state after an illegal move", refusal["state"], state)

    for move in path:
        answer = (await call(client, "make_move", session=session, move=move))["structuredContent"]
        expect(f"ok of {answer}", answer["ok"], True)
        state = answer["state"]
    expect("status", state["status"], "won")
    expect("moves", state["moves"], start["state"]["solver_moves"])


async def check_unknown_session(client: Client) -> None:
    result = await call(client, "get_state", fails=True, session=UNKNOWN_SESSION)
    expect(f"advice in {result}", "new_game" in result["content"][0]["text"], True)


def run(connect: Callable[[Server], AbstractAsyncContextManager[Client]]) -> None:
    url, transport = os.environ["PARLOR_URL"], sys.argv[1]
    stdio = StdioServerParameters(
        command=os.environ["PARLOR_BIN"], args=["mcp"], env={"PARLOR_DATABASE": "memory"}
    )
    servers: dict[str, Server] = {"http": f"{url}/mcp", "stdio": stdio}
    with urlopen(f"{url}/fix-bolto/solve", json.dumps({"level": LEVEL}).encode()) as solution:
        path = json.load(solution)["path"]

    async def play() -> None:
        async with connect(servers[transport]) as client:
            await check_tools(client)
            await check_game(client, path)
            await check_unknown_session(client)

    asyncio.run(play())
    print(f"Python mcp {version('mcp')} won level {LEVEL} in {len(path)} moves over {transport}")
