"""Plays with `mcp` 1.x, which opens with the `initialize` handshake."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp import ClientSession
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from scenario import Server, expect, run


@asynccontextmanager
async def connect(server: Server) -> AsyncIterator[ClientSession]:
    transport = streamable_http_client(server) if isinstance(server, str) else stdio_client(server)
    async with transport as streams, ClientSession(streams[0], streams[1]) as client:
        expect("protocol", (await client.initialize()).protocolVersion, "2025-11-25")
        yield client


if __name__ == "__main__":
    run(connect)
