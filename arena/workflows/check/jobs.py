"""Checks and consistency probes as jobs, and the vote on before against after."""

import random
from dataclasses import dataclass

from arena.models.catalog import ModelSpec
from arena.models.protocol import Partial, Progress, Update
from arena.models.reasoning import separated
from arena.records.answers import UNKNOWN_WRITER, Actor, Answer, Reply
from arena.records.battles import Battle, BattleMode, Side
from arena.records.checks import Check
from arena.records.ids import derived_id, new_id
from arena.workflows.asking import Question, ask, clean_text
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.check.consistency import Fact, probe_fact
from arena.workflows.context import Arena
from arena.workflows.jobs import Job
from arena.workflows.probing import Watch
from evaluators.language import detect_language

MAX_CAPTION_CHARACTERS = 20_000


class CheckJob(Job):
    """One model's work on one picture. Its key is the id under which the result is stored."""

    def __init__(self, model: str, picture_id: str | None, owner: Actor, *, hidden: bool = False) -> None:
        super().__init__(new_id(), owner)
        self.model, self.picture_id = model, picture_id
        self.step, self.progress, self.text = "captioning", Progress("queued"), ""
        self._hidden, self._watch = hidden, Watch(self.stop, self._begin, self._take)

    def _begin(self, step: str) -> None:
        self.step = step

    def _take(self, update: Update) -> None:
        if isinstance(update, Progress):
            self.progress = update
        elif isinstance(update, Partial) and self.step != "checking" and not self._hidden:
            self.text = update.text or self.text


@dataclass(frozen=True)
class NewCaption:
    writer: ModelSpec
    question: Question


class CaptionCheck(CheckJob):
    """Verifies a caption, writing it first if it is new. `blind` hides it for a vote against its rewrite."""

    def __init__(
        self, caption: Answer | NewCaption, plan: CheckPlan, owner: Actor, *, blind: bool = False
    ) -> None:
        if isinstance(caption, NewCaption):
            model, picture_id = caption.writer.contender, caption.question.picture_id
        else:
            model, picture_id = caption.reply.model.label, caption.picture_id
        super().__init__(model, picture_id, owner, hidden=blind)
        self._caption, self._plan, self._asker = caption, plan, owner
        self.check: Check | None = None

    def work(self, arena: Arena) -> None:
        caption = self._caption
        if isinstance(caption, NewCaption):
            caption = write_caption(arena, caption.writer, caption.question, self._watch)
        self.check = check_caption(arena, caption, self._plan, self._asker, self._watch, self.key)
        offer_vote(arena, self.check, "blind" if self._hidden else "named")


class FactCheck(CheckJob):
    """The consistency probe. `settings` gives the picture, the asker and the caption's decoding."""

    def __init__(self, spec: ModelSpec, fact: Fact, settings: Question) -> None:
        super().__init__(spec.contender, settings.picture_id, settings.asker)
        self._spec, self._fact, self._settings = spec, fact, settings

    def work(self, arena: Arena) -> None:
        probe_fact(arena, self._spec, self._fact, self._settings, self._watch, self.key)


def given_caption(arena: Arena, text: str, question: Question) -> Answer:
    """Store a caption that was written elsewhere."""
    clean_text(text, MAX_CAPTION_CHARACTERS)  # refused if too long, and otherwise kept to the character
    reply = separated(Reply(UNKNOWN_WRITER, text, "finished"))
    arena.store.answers.add(
        caption := Answer(question.prompt, question.picture_id, reply, None, question.asker)
    )
    return caption


def write_caption(arena: Arena, spec: ModelSpec, question: Question, watch: Watch) -> Answer:
    watch.on_step("captioning")
    caption = ask(arena, spec, question, stop=watch.stop, on_update=watch.on_update)
    arena.store.answers.add(caption)
    return caption


def battle_id_of(check: Check) -> str:
    return derived_id("refinement", check.id)


def offer_vote(arena: Arena, check: Check, mode: BattleMode) -> None:
    """Set the caption against its final rewrite, if they differ and something is left."""
    pair = [arena.store.answers.get(id_) for id_ in (check.caption_id, check.refined_id)]
    before, after = pair
    if after.reply.text in (before.reply.text, ""):
        return
    if mode == "blind":
        random.SystemRandom().shuffle(pair)
    prompt = arena.store.answers.original(before).prompt
    battle = Battle(
        id=battle_id_of(check),
        comparison_id=battle_id_of(check),
        turn=0,
        mode=mode,
        prompt=prompt,
        picture_id=before.picture_id,
        sides=tuple(Side(position, answer.reply.model, answer.id) for position, answer in enumerate(pair)),
        owner=check.owner,
        language=detect_language(prompt),
        collection="refinements",
    )
    arena.store.battles.add(battle)
