"""Plays with `mcp` 2.x, which speaks the stateless protocol."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp import Client

from scenario import Server, expect, run


@asynccontextmanager
async def connect(server: Server) -> AsyncIterator[Client]:
    async with Client(server) as client:
        # The client would fall back to the old handshake without a word.
        expect("protocol", client.protocol_version, "2026-07-28")
        yield client


if __name__ == "__main__":
    run(connect)
