"""Asking a model one fact as yes/no, as a choice and as a short question, beside its own caption."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.records.answers import Answer, Decoding
from arena.records.checks import ConsistencyProbe, Stance
from arena.workflows.asking import Question, clean_text, request_for
from arena.workflows.context import Arena
from arena.workflows.probing import Watch, ask_all
from evaluators.claims.consistency import Reading, read_caption, read_reply, stated_fact, three_forms
from evaluators.claims.forms import Style
from evaluators.claims.grammar import Claim, Grammar
from evaluators.claims.triggers import grammar_for

MAX_FACT_CHARACTERS = 300
_FORMS: tuple[Style | Literal["caption"], ...] = ("yes_no", "choice", "short", "caption")
_SHORT_REPLY = Decoding(max_tokens=24)


@dataclass(frozen=True)
class Fact:
    text: str
    claim: Claim
    grammar: Grammar


def read_fact(text: str) -> Fact:
    text = clean_text(text, MAX_FACT_CHARACTERS)
    grammar = grammar_for(text)
    claim = stated_fact(text, grammar) if grammar else None
    if grammar is None or claim is None:
        raise ArenaError(
            "State, in English or Japanese, something that is there, its number or a quality: "
            "“There is a crane”, “There are two towers”, “The cup is white”."
        )
    return Fact(text, claim, grammar)


def probe_fact(
    arena: Arena, spec: ModelSpec, fact: Fact, settings: Question, watch: Watch, id_: str
) -> ConsistencyProbe:
    """`settings` gives the picture, the asker and the caption's decoding."""
    forms = three_forms(fact.claim, fact.grammar)
    questions = [replace(settings, prompt=form.prompt, decoding=_SHORT_REPLY) for form in forms]
    questions.append(replace(settings, prompt=fact.grammar.wording.describe))
    watch.on_step("checking")
    *probes, describing = (request_for(arena, spec, question) for question in questions)
    replies = ask_all(arena, spec, [*(replace(probe, reasoning="") for probe in probes), describing], watch)
    if watch.stop.is_set():  # half an answer would be read as a stance
        raise ArenaError("Stopped")
    answers = [
        Answer(question.prompt, question.picture_id, done.reply, question.decoding, question.asker)
        for question, done in zip(questions, replies, strict=True)
    ]
    readings = _readings(fact, answers)
    stances = [Stance(form, a.id, readings[form].affirms) for form, a in zip(_FORMS, answers, strict=True)]
    probe = ConsistencyProbe(fact.text, fact.claim.statement, tuple(stances), settings.asker, id_)
    arena.store.checks.add_probe(probe, answers)
    return probe


def _readings(fact: Fact, answers: Sequence[Answer]) -> dict[str, Reading]:
    *replies, caption = ("" if answer.reply.error else answer.reply.text for answer in answers)
    forms = zip(three_forms(fact.claim, fact.grammar), replies, strict=True)
    return {
        **{form.style: read_reply(fact.claim, form, reply, fact.grammar) for form, reply in forms},
        "caption": read_caption(fact.claim, caption, fact.grammar),
    }


def readings_of(probe: ConsistencyProbe, answers: Mapping[str, Answer]) -> dict[str, Reading]:
    """By form. A probe that was asked other questions than it would be today keeps what it stored."""
    stored = [answers[each.answer_id] for each in probe.stances]
    with suppress(ArenaError):
        fact = read_fact(probe.fact)
        if [form.prompt for form in three_forms(fact.claim, fact.grammar)] == [a.prompt for a in stored[:-1]]:
            return _readings(fact, stored)
    return {each.form: Reading(each.affirms) for each in probe.stances}
