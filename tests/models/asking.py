"""Short ways to ask a model, and transformers' own answer to compare with."""

from threading import Event

import torch
import transformers
from PIL import Image

from arena.config.settings import ModelEntry
from arena.models.catalog import ModelSpec
from arena.models.local.engine import Engine
from arena.models.local.options import LoadOptions
from arena.models.protocol import Done, Request
from arena.records.answers import Decoding


def question(picture, *turns, tokens=8, detail="low", **decoding):
    return Request(turns, picture, detail, Decoding(tokens, **decoding), alternatives=tokens == 1)


def finished(updates):
    return sorted((update for update in updates if isinstance(update, Done)), key=lambda done: done.index)


def ask(model, *requests):
    done = finished(model.generate(requests, Event()))
    assert [each.index for each in done] == list(range(len(requests)))
    return [each.reply for each in done]


def load_options(folder, quantization="none", entry=None, **options):
    spec = ModelSpec("toy", ModelEntry(id=str(folder), **entry or {}), quantization)
    return LoadOptions(spec, folder, "r1", **options)


def load_engine(*arguments, **options):
    return Engine(load_options(*arguments, **options), compare=False)  # test_self_check.py does that


class Reference:
    """Plain `generate`, on a model loaded apart from the engine's."""

    def __init__(self, folder, **low_detail):
        self.model = transformers.AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
        self.processor = transformers.AutoProcessor.from_pretrained(folder)
        self._low_detail = low_detail

    def answer(self, request):
        """The prompt's length, the tokens written, and the log-probabilities before each."""
        messages = [
            {"role": "assistant" if index % 2 else "user", "content": [{"type": "text", "text": turn}]}
            for index, turn in enumerate(request.turns)
        ]
        options = {}
        if request.picture:
            messages[0]["content"].insert(0, {"type": "image"})
            with Image.open(request.picture) as image:
                options = {"images": [image.convert("RGB")]}
            options |= self._low_detail if request.detail == "low" else {}
        text = self.processor.apply_chat_template(messages, add_generation_prompt=True)
        inputs = self.processor(text=[text], return_tensors="pt", **options)
        output = self.model.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=request.decoding.max_tokens,
            output_logits=True,
            return_dict_in_generate=True,
        )
        length = inputs["input_ids"].shape[1]
        return length, output.sequences[0, length:].tolist(), torch.cat(output.logits).log_softmax(dim=-1)
