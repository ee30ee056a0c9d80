"""Runs of captions whose claims are planted: a cat and a sofa are in every picture, and a dog in none."""

import re

from arena.records.answers import Actor, ModelIdentity
from arena.records.checks import Check, Pass
from arena.records.ids import new_id
from arena.records.judgments import Judgment, Target
from evaluators.judging.replies import Span, Verdict
from evaluators.verification import Finding
from tests.support.comparisons import ME
from tests.support.runs import planted, questions

TRUE, FALSE, VAGUE = "There is a cat and a sofa.", "There is a cat, a sofa and a dog.", "Nice."


def captions(store, model, texts):
    half = len(texts) // 2
    items = [*questions(half, "in", gold=()), *questions(len(texts) - half, "out", gold=())]
    return planted(store, model, items, texts)


def _texts(store, run):
    ids = [entry.answer_id for entry in store.runs.entries(run.id) if entry.answer_id]
    texts = store.answers.texts(ids)
    return [(id_, texts[id_]) for id_ in ids]


def checked(store, run, verifier="eye", failing=0, method="", **fields):
    """The checks of the first `failing` answers fail."""
    model = ModelIdentity(verifier, verifier, method=method)
    for place, (id_, text) in enumerate(_texts(store, run)):
        findings = tuple(
            Finding("object", *thing.span(), None, thing[0], verdict, (), doubt, thing[0])
            for word, verdict, doubt in (
                ("cat", "supported", 0.1),
                ("sofa", "supported", 0.2),
                ("lamp", "unsure", 0.4),
                ("dog", "refuted", 0.9),
            )
            if (thing := re.search(word, text))
        )
        outcome = "flagged" if "dog" in text else "nothing_refuted" if findings else "no_claims"
        outcome, passes = ("failed", ()) if place < failing else (outcome, (Pass(id_, findings),))
        store.checks.add(Check(id_, id_, "thorough", 0.85, 1, model, outcome, passes, 1, ME, **fields), [])
    return run


def judged(store, run, judge="critic (1, spans-1)"):
    for id_, text in _texts(store, run):
        spans = tuple(Span(*dog.span(), "dog", "invention", "") for dog in re.finditer("dog", text))
        given = (Actor(judge, "model"), Target(id_), 0, "graded", Verdict(spans=spans), ())
        if text:
            store.judgments.add(Judgment(new_id(), new_id(), "spans", "spans-1", *given), None)
    return run
