"""Finding the text in what a model wrote."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from . import _native
from ._rows import plain

Reply: TypeAlias = str | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
"""What a model wrote: text, a chat message, or a chat, of which the assistant's last message counts."""

_WHAT_A_REPLY_IS = 'a reply is text such as "MOVES: 1-3, 2-1", or chat messages with a `role` and a `content`'
_THOUGHT_FIELDS = ("reasoning_content", "reasoning", "thinking")
_MODEL_ROLES = ("assistant", "model")


def texts_of(replies: Iterable[Reply]) -> list[str]:
    if isinstance(replies, str) or not isinstance(replies, Iterable):
        raise TypeError(f"give a list with one reply for each task, not {type(replies).__name__}")
    return [reply if isinstance(reply, str) else text_of(reply) for reply in replies]


def text_of(reply: Reply) -> str:
    if isinstance(reply, str):
        return reply
    match plain(reply):
        case None:
            return ""
        case str(text):
            return text
        case dict(message):
            return _last_said([message])
        case list(chat) if all(isinstance(message, dict) for message in chat):
            return _last_said(chat)
    raise TypeError(f"{_WHAT_A_REPLY_IS}, not {type(reply).__name__}")


def has_thought_apart(reply: Reply) -> bool:
    """Whether a parser has moved the reasoning out of the text, and so removed the tag that closed it."""
    chat = plain(reply)
    last = chat[-1] if isinstance(chat, list) and chat else chat
    return isinstance(last, dict) and any(map(last.get, _THOUGHT_FIELDS))


def opens_thought(prompt: Reply) -> bool:
    """Whether the reply to it starts within a thought. In a chat, only the last message can open one."""
    prompt = plain(prompt)
    return _native.opens_thought(text_of(prompt[-1:] if isinstance(prompt, list) else prompt))


def _last_said(chat: list[dict[str, Any]]) -> str:
    for message in chat:
        if message and "role" not in message and "content" not in message:
            raise TypeError(f"{_WHAT_A_REPLY_IS}; this one has {', '.join(map(repr, message))}")
    said = [message.get("content") for message in chat if message.get("role", "assistant") in _MODEL_ROLES]
    content = said[-1] if said else None
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return text_of(content)
