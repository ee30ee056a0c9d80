"""At float32 the engine says what transformers' own `generate` says."""

import functools
from itertools import chain, zip_longest
from threading import Event

import pytest

from arena.config.settings import Settings
from arena.models.catalog import Catalog
from arena.models.download import download, find_weights
from arena.models.local.draft import Draft
from arena.models.local.fast import FastPath
from arena.models.local.plain import PlainPath
from tests.models.asking import Reference, ask, finished, load_engine, question
from tests.support.toy_models import FAMILIES

LOW_DETAIL = {
    "internvl": {"crop_to_patches": False},
    "gemma4": {"max_soft_tokens": 70},
    "smolvlm": {"do_image_splitting": False},
}


class Pair:
    def __init__(self, family, folder):
        self.family, self.engine = family, load_engine(folder)
        self.reference = Reference(folder, **LOW_DETAIL.get(family, {}))
        self.expected = functools.cache(self.reference.answer)


@pytest.fixture(scope="module", params=[*FAMILIES, pytest.param("smolvlm", marks=pytest.mark.real)])
def pair(request, toy, tmp_path_factory):
    if request.param != "smolvlm":
        return Pair(request.param, toy(request.param))
    entry = Catalog(Settings(), tmp_path_factory.mktemp("home")).entries["smolvlm-256m"]
    return Pair("smolvlm", (find_weights(entry) or download(entry, lambda _: None)).folder)


@pytest.fixture
def check(pair, monkeypatch):
    """Compares token ids, since a toy's text is mostly broken bytes that all decode alike."""
    written, choose = {}, Draft.choose

    def noting(draft, logits):
        token = choose(draft, logits)
        written.setdefault(id(draft.request), []).append((token, float(logits.softmax(dim=-1)[token])))
        return token

    def check(requests, replies):
        for request, reply in zip(requests, replies, strict=True):
            length, tokens, logprobs = pair.expected(request)
            chosen, probabilities = zip(*written.pop(id(request)), strict=True)
            assert list(chosen) == tokens
            assert probabilities == pytest.approx(logprobs.exp().amax(dim=1).tolist(), abs=1e-3)
            assert (reply.usage.prompt_tokens, reply.usage.output_tokens) == (length, len(tokens))
            decoded = pair.reference.processor.decode(tokens, skip_special_tokens=True)
            assert reply.text.rstrip("\ufffd").strip() == decoded.rstrip("\ufffd").strip()

    monkeypatch.setattr(Draft, "choose", noting)
    return check


def test_only_mllama_takes_the_plain_path(pair):
    assert type(pair.engine.path) is (PlainPath if pair.family == "mllama" else FastPath)


def test_a_first_question_and_its_follow_up(pair, check, pictures):
    first = question(pictures[0], "What is this?")
    (reply,) = ask(pair.engine, first)
    check([first], [reply])
    follow_up = question(pictures[0], "What is this?", reply.text, "何色ですか？")
    check([follow_up], ask(pair.engine, follow_up))


def test_text_alone_and_its_follow_up(pair, check):
    for request in (question(None, "Name a fruit."), question(None, "Name a fruit.", "Fig.", "Another?")):
        check([request], ask(pair.engine, request))


def test_a_batch_over_different_pictures(pair, check, pictures):
    requests = [
        question(pictures[1], "Describe it.", tokens=5),
        question(None, "Name a fruit."),
        question(pictures[0], "What is this?"),
    ]
    check(requests, ask(pair.engine, *requests))


def test_interleaved_jobs(pair, check, pictures):
    requests = [question(pictures[0], "What is this?"), question(pictures[1], "Describe it.", tokens=5)]
    jobs = [pair.engine.generate([request], Event()) for request in requests]
    each_job = zip(*zip_longest(*jobs), strict=True)
    check(requests, [done.reply for done in chain.from_iterable(map(finished, each_job))])


def test_first_token_probabilities_of_a_batch(pair, check, pictures, monkeypatch):
    monkeypatch.setattr("arena.models.local.draft.MOST_OPENING_SPACES", 0)  # `generate` reads past none
    requests = [question(pictures[0], f"Is there a {thing}?", tokens=1) for thing in ("cat", "car")]
    requests += [question(pictures[1], "Is it red?", tokens=1), question(None, "Is ice cold?", tokens=1)]
    done = finished(pair.engine.generate(requests, Event()))
    check(requests, [each.reply for each in done])
    for request, each in zip(requests, done, strict=True):
        top = pair.expected(request)[2][0].exp().topk(20)
        assert [a.probability for a in each.alternatives] == pytest.approx(top.values.tolist(), abs=1e-3)
        best = pair.reference.processor.decode(top.indices[:1], skip_special_tokens=True)
        assert each.alternatives[0].text == best


def test_high_detail(pair, check, pictures):
    if pair.family == "smolvlm":
        pytest.skip("takes a minute on two cores")
    request = question(pictures[0], "What is this?", detail="high")
    check([request], ask(pair.engine, request))
