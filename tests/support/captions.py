"""A scripted captioner that believes in everything except fireworks."""

import re

from PIL import Image

from arena.io.pictures import normalise_file
from tests.support.chat_server import Says

CAPTION = "There is a tower. There are fireworks."
REWRITE = "There is a tower. There is a boat."


def prompt_of(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def doubting_fireworks(request):
    prompt = prompt_of(request)
    absent = "fireworks" in prompt or "花火" in prompt
    if options := re.findall(r"^([AB])\. (.*)$", prompt, re.MULTILINE):
        reply = next(letter for letter, text in options if (" no " in text or "ません" in text) == absent)
    else:
        reply = "No" if absent else "Yes"
    return Says(reply, top={reply: 0.99})


def answering(replies):
    """Gives the first reply whose key is in the question, and otherwise says yes."""

    def reply(request):
        said = next((each for words, each in replies.items() if words in prompt_of(request)), "Yes")
        return Says(said, top={said: 0.99}) if isinstance(said, str) else said

    return reply


def captioner(*captions, checker=doubting_fireworks):
    """Plays the captions in turn, the last repeating, and sends probes to `checker`."""
    waiting = [Says(text, probability=0.5) if isinstance(text, str) else text for text in captions]

    def reply(request):
        if "top_logprobs" in request:
            return checker(request)
        return waiting.pop(0) if len(waiting) > 1 else waiting[0]

    return reply


def add_picture(arena, folder, owner=None):
    Image.new("RGB", (30, 20), "navy").save(folder / "night.png")
    return arena.store.pictures.add(normalise_file(folder / "night.png"), owner=owner).id
