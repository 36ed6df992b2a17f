"""Takes a model's horizon through Anthropic's own API. Any other provider's client works the same way.

Usage: pip install . anthropic && ANTHROPIC_API_KEY=KEY python3 examples/anthropic_policy.py MODEL
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import anthropic

import parlor_games as pg

model, client = sys.argv[1], anthropic.Anthropic()


def ask(prompt: str) -> str:
    message = client.messages.create(
        model=model, max_tokens=16_000, messages=[{"role": "user", "content": prompt}]
    )
    # A reply that was cut off holds only drafts.
    if message.stop_reason == "max_tokens":
        return ""
    return "".join(block.text for block in message.content if block.type == "text")


with ThreadPoolExecutor() as pool:
    card = pg.evaluate(lambda prompts: pool.map(ask, prompts), batch=True, protocol="plan", name=model)
print(f"Run {card['id']} has a horizon of {card['horizon']}, within {card['horizon_ci95']}")
