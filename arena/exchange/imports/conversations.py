"""A conversation as chat logs write one."""

import json
from dataclasses import dataclass, field

from arena.exchange.imports.pictures import Named, pictures_in
from evaluators.reading.layouts import within_limit
from evaluators.reading.rows import written_list

_ASKERS, _ANSWERERS = (None, "user", "human"), (None, "assistant", "model", "gpt", "bot")


@dataclass
class GivenConversation:
    exchanges: list[tuple[str, str]] = field(default_factory=list)  # questions and their answers
    pictures: list[Named] = field(default_factory=list)
    had_system_prompt: bool = False


def read_conversation(cell: object) -> GivenConversation | None:
    """None unless it is turns of a user and a model, one after the other."""
    listed = written_list(cell) if isinstance(cell, str) else cell
    if not isinstance(listed, list):
        return None
    found, texts = GivenConversation(), list[str]()
    # VisionArena wraps each turn in a list of its own.
    for turn in (each for group in listed for each in (group if isinstance(group, list) else [group])):
        if not isinstance(turn, dict) or "content" not in turn:
            return None
        if turn.get("role") in ("system", "developer"):
            found.had_system_prompt = True
        elif turn.get("role") in (_ANSWERERS if len(texts) % 2 else _ASKERS):
            texts.append(within_limit("\n".join(_texts(turn["content"], found.pictures))))
        else:
            return None
    found.exchanges = list(zip(texts[::2], texts[1::2], strict=False))
    return found if found.exchanges else None


def _texts(content: object, pictures: list[Named]) -> list[str]:
    """Content is a string, or a list of parts. FastChat's is a string and a list of pictures."""
    texts = []
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, list):
            pictures += pictures_in(part)
        elif isinstance(part, dict) and part.get("type") in ("image", "image_url"):
            pictures += pictures_in(part.get("image") or part.get("image_url")) or ["?"]
        elif (text := part.get("text") if isinstance(part, dict) else part) is not None:
            texts.append(text if isinstance(text, str) else json.dumps(text, default=str))
    return texts
