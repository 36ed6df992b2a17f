"""An agent for `parlor bench --command`, on the official MCP SDK. Put your own in `find_win`.

Usage: parlor bench --suite horizon --tools code --command 'python3 /PATH/TO/mcp_agent.py {mcp_url} 512'
"""

import asyncio
import itertools
import random
import sys
from collections.abc import Iterator

from mcp import Client

Bolts = tuple[tuple[str, ...], ...]


def moves_needed(bolts: Bolts) -> int:
    """A lower bound: every run of nuts must move, except one for each colour that is at a bottom."""
    runs = sum(1 for bolt in bolts for _ in itertools.groupby(bolt))
    return runs - len({bolt[0] for bolt in bolts if bolt})


def successors(bolts: Bolts, capacity: int) -> Iterator[tuple[str, Bolts]]:
    for (source, taken), (target, given) in itertools.permutations(enumerate(bolts), 2):
        if taken and len(given) < capacity and given[-1:] in ((), taken[-1:]):
            run = len(list(next(itertools.groupby(reversed(taken)))[1]))
            count = min(run, capacity - len(given))
            after = list(bolts)
            after[source], after[target] = taken[:-count], given + taken[-count:]
            yield f"{source}-{target}", tuple(after)


def find_win(start: Bolts, capacity: int, budget: int) -> list[str] | None:
    """Searches depth first, and gives up after `budget` positions."""
    dice, seen = random.Random(repr(start)), set[Bolts]()
    waiting: list[tuple[list[str], Bolts]] = [([], start)]
    while waiting and len(seen) < budget:
        line, bolts = waiting.pop()
        if (position := tuple(sorted(bolts))) in seen:
            continue
        seen.add(position)
        if moves_needed(bolts) == 0:
            return line
        options = sorted(
            successors(bolts, capacity), key=lambda option: (-moves_needed(option[1]), dice.random())
        )
        waiting += [([*line, move], after) for move, after in options]
    return None


async def main(url: str, budget: str) -> None:
    async with Client(url) as client:
        state = (await client.call_tool("get_state", {})).structured_content["state"]
        moves = find_win(tuple(map(tuple, state["bolts"])), state["capacity"], int(budget))
        await client.call_tool("make_move", {"moves": moves or ["give_up"]})


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
