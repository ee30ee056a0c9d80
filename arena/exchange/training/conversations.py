"""The replies in a conversation that is meant for training, each with the keys that lead to its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from arena.exchange.imports.pictures import Named, pictures_in
from evaluators.reading.rows import Keys, fold

COLUMNS = ("conversations", "messages", "conversation", "texts")
_SPEAKER, _CONTENT = ("from", "role", "speaker"), ("value", "content", "text")
_ASKERS, _ANSWERERS = ("human", "user"), ("gpt", "assistant", "model", "bot", "chatgpt")
_NAMED = re.compile(r"(?:Picture \d+: ?)?<img>(.*?)</img>")  # Qwen-VL's
_PLACEHOLDER = re.compile(
    r"<\|?image(?:[ _-]?\d+|_placeholder|_pad)?\|?>|<ImageHere>|<\|vision_(?:start|end)\|>"
)


@dataclass(frozen=True)
class Turn:
    keys: Keys
    prompt: str
    text: str


@dataclass
class Conversation:
    replies: list[Turn] = field(default_factory=list)
    pictures: list[Named] = field(default_factory=list)  # those that its turns name or hold


def conversation_in(cell: object) -> Conversation:
    found, asked = Conversation(), list[str]()
    for speaker, keys, content in _turns(cell):
        texts = list(_texts(keys, content, found.pictures))
        if speaker in _ANSWERERS:
            prompt, asked = _PLACEHOLDER.sub("", _NAMED.sub("", "\n".join(asked))).strip(), []
            found.replies += [Turn(at, prompt, text) for at, text in texts]
        elif speaker in _ASKERS:
            asked += [text for _, text in texts]
            found.pictures += [name for _, text in texts for name in _NAMED.findall(text)]
    return found


def _turns(cell: object) -> Iterator[tuple[str, Keys, Any]]:
    if isinstance(cell, dict):  # `datasets` turns a sequence of objects into an object of lists
        speakers, contents = cell.get(_key(cell, _SPEAKER)), cell.get(key := _key(cell, _CONTENT))
        if isinstance(speakers, list) and isinstance(contents, list):
            for number, (speaker, content) in enumerate(zip(speakers, contents, strict=False)):
                yield fold(str(speaker)), (key, number), content
    for number, turn in enumerate(cell if isinstance(cell, list) else ()):
        if not isinstance(turn, dict):
            continue
        if speaker := turn.get(_key(turn, _SPEAKER)):
            yield fold(str(speaker)), (number, key := _key(turn, _CONTENT)), turn.get(key)
            yield "", (), [{"image": turn.get("images") or turn.get("image")}]  # DeepSeek-VL's and Ollama's
        else:  # The Cauldron has a question and its reply in one object
            yield from ((key, (number, key), turn[key]) for key in (*_ASKERS, *_ANSWERERS) if key in turn)


def _key(given: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((key for key in keys if given.get(key) is not None), "")


def _texts(keys: Keys, content: object, pictures: list[Named]) -> Iterator[tuple[Keys, str]]:
    """Content is a string or a list of parts. A picture's part may only mark its place."""
    if isinstance(content, str):
        yield keys, content
    for number, part in enumerate(content if isinstance(content, list) else ()):
        if not isinstance(part, dict):
            yield from _texts((*keys, number), part, pictures)
        elif (kind := part.get("type")) in (None, "text", "input_text", "output_text") and part.get("text"):
            yield from _texts((*keys, number, "text"), part["text"], pictures)
        elif kind in (None, "image", "image_url", "input_image"):
            pictures += pictures_in(part.get(_key(part, ("image", "image_url", "url", "path"))))
