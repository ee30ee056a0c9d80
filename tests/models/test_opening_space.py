"""A probe whose first token is only a space, as after a prompt that ends at a colon."""

import math
from dataclasses import replace
from threading import Event

import pytest
import torch
import transformers

from arena.workflows.look.locating import probe_for
from tests.models.asking import ask, finished, load_engine, question
from tests.support.chat_server import Sends

NEXT = {"\n": {" ": 0.6, "N": 0.4}, " ": {"Y": 0.75, "N": 0.25}}  # the template ends with a line break
OPENINGS = [("Y", 0.6 * 0.75), ("N", 0.4), ("N", 0.6 * 0.25)]


def chained(toy, family, folder, following):
    """A toy in which the latest token all but decides the next."""
    model = transformers.AutoModelForImageTextToText.from_pretrained(toy(family))
    processor = transformers.AutoProcessor.from_pretrained(toy(family))
    embeddings, head = model.get_input_embeddings().weight.data, model.get_output_embeddings().weight.data
    head.zero_()
    for axis, (token, chances) in enumerate(following.items()):
        embeddings[processor.tokenizer.encode(token)] = 1e5 * torch.eye(64)[axis]
        for other, chance in chances.items():
            head[processor.tokenizer.encode(other), axis] = (20 + math.log(chance)) / math.sqrt(64)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return load_engine(folder)


@pytest.mark.parametrize("family", ["qwen2_vl", "mllama"])
def test_every_kind_of_probe_reads_past_it(toy, pictures, tmp_path, family):
    engine = chained(toy, family, tmp_path, NEXT)
    alone = question(pictures[0], "Red?", tokens=1)
    in_words = replace(question(pictures[0], "Blue?", tokens=4), alternatives=True)
    together = [alone, question(pictures[0], "Green?", tokens=1), probe_for("cat", pictures[0], "low")]
    for requests in ([alone], [in_words], together):
        for done in finished(engine.generate(requests, Event())):
            assert done.reply.text[0] == "Y"
            assert [(a.text, a.probability) for a in done.alternatives[:3]] == [
                (text, pytest.approx(chance, abs=0.01)) for text, chance in OPENINGS
            ]
    assert (done.attention is not None) == (family == "qwen2_vl")
    (reply,) = ask(engine, replace(alone, alternatives=False))  # a person's limit is kept to the token
    assert (reply.text, reply.usage.output_tokens) == ("", 1)


@pytest.mark.parametrize("family", ["qwen2_vl", "mllama"])
def test_a_model_that_writes_only_spaces_comes_to_an_end(toy, pictures, tmp_path, family):
    engine = chained(toy, family, tmp_path, {"\n": {" ": 1}, " ": {" ": 1}})
    replies = ask(engine, *(question(pictures[0], text, tokens=1) for text in ("Red?", "Blue?")))
    assert [(each.text, each.stop_reason) for each in replies] == [("", "length")] * 2


def test_a_server_s_alternatives_are_those_after_it(connect):
    def token(text, chances):
        top = [{"token": each, "logprob": math.log(chance)} for each, chance in chances.items()]
        return {"token": text, "logprob": math.log(chances[text]), "top_logprobs": top}

    scored = [token(" ", {" ": 1}), token("はい", {"はい": 0.75, "いいえ": 0.25})]
    choice = {"delta": {"content": " はい"}, "logprobs": {"content": scored}, "finish_reason": "stop"}
    request = replace(question(None, "赤い？", tokens=16), alternatives=True)
    (done,) = finished(connect(Sends([{"choices": [choice]}])).generate([request], Event()))
    assert {a.text: a.probability for a in done.alternatives} == pytest.approx({"はい": 0.75, "いいえ": 0.25})
