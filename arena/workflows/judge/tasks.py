"""What there is to judge in the store. No prompt carries a model's name.

A task holds the texts that go into its prompts, and builds those only when asked, so listing is cheap.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from arena.records.battles import Battle
from arena.records.judgments import Target
from arena.records.runs import Run
from arena.store.judging.subjects import Lineup, Turn
from arena.workflows.benchmark.results import judge_targets, judged_kind
from arena.workflows.context import Arena
from arena.workflows.scenes import Scenes
from evaluators.judging import prompts, replies
from evaluators.judging.prompts import VERSIONS, Conversation, JudgmentKind, Prompt
from evaluators.judging.replies import Verdict
from evaluators.reasoning import ReasonedText, split_reasoning

Turns = Mapping[str, Turn]


@dataclass(frozen=True)
class JudgeScope:
    """What to judge: these answers, or else these runs, or else the whole store. An empty list is nothing."""

    kinds: Collection[JudgmentKind] | None = None  # None is what a run's benchmark needs, and otherwise all
    run_ids: Sequence[str] | None = None
    answer_ids: Collection[str] | None = None


@dataclass(frozen=True)
class Ask:
    prompt: Prompt
    read: Callable[[str], Verdict | None]


class JudgeTask(NamedTuple):
    kind: JudgmentKind
    target: Target
    # The texts of each call, as they are stored. A pairwise judgment has two calls, one for each order.
    texts: tuple[tuple[Any, ...], ...]
    picture_id: str | None = None
    context: str = ""  # for spans: the description that stands in for a missing picture

    @property
    def version(self) -> str:
        return prompts.SPANS_FROM_TEXT if self.context else VERSIONS[self.kind]

    def ask(self, call: int) -> Ask:
        texts = self.texts[call]
        match self.kind:
            case "pairwise":
                read = partial(replies.read_pairwise, swapped=bool(call))
                return Ask(prompts.pairwise(*map(_as_said, texts)), read)
            case "score":
                return Ask(prompts.score(_as_said(texts)), replies.read_score)
            case "spans":
                written = split_reasoning(texts[-1][1])
                return Ask(
                    prompts.spans(_as_said(texts), self.context), partial(_read_spans, written=written)
                )
            case "heron":
                context, question, reference, answer = texts
                return Ask(prompts.heron(context, question, reference, _said(answer)), replies.read_heron)
            case "consistency":
                caption, question, answer = texts
                prompt = prompts.consistency(_said(caption), question, _said(answer))
                return Ask(prompt, replies.read_consistency)


def _said(text: str) -> str:
    """An answer stored by the first release still holds its reasoning, which a judge must not see."""
    return split_reasoning(text).answer


def _as_said(conversation: Conversation) -> Conversation:
    return [(question, _said(text)) for question, text in conversation]


def _read_spans(reply: str, written: ReasonedText) -> Verdict | None:
    """With offsets into the text as it is stored."""
    if (verdict := replies.read_spans(reply, written.answer)) is None:
        return None
    spans = (replace(s, start=s.start + written.start, end=s.end + written.start) for s in verdict.spans)
    return replace(verdict, spans=tuple(spans))


def _conversation(turns: Turns, last: Turn) -> tuple[tuple[str, str], ...]:
    """Questions and answers as a reader sees them: a rewrite stands under its caption's question."""
    turn = last
    while turn.relation == "refines" and turn.parent_id:
        turn = turns[turn.parent_id]
    exchanges: tuple[tuple[str, str], ...] = ((turn.prompt, last.text),)
    while turn.relation == "follows" and turn.parent_id:
        turn = turns[turn.parent_id]
        exchanges = ((turn.prompt, turn.text), *exchanges)
    return exchanges


def _judgeable(turns: Turns, ids: Iterable[str]) -> list[Turn]:
    return [turn for id_ in ids if (turn := turns.get(id_)) and turn.judgeable]


def _answer_tasks(
    arena: Arena, turns: Turns, ids: Iterable[str], kinds: Collection[JudgmentKind]
) -> Iterator[JudgeTask]:
    scores, spans = "score" in kinds, "spans" in kinds
    answers = _judgeable(turns, ids) if scores or spans else []
    contexts = arena.store.judgments.subjects.contexts(a.id for a in answers if spans and not a.picture_id)
    for answer in answers:
        target, texts = Target(answer.id), (_conversation(turns, answer),)
        if scores:
            yield JudgeTask("score", target, texts, answer.picture_id)
        context = contexts.get(answer.id, "")
        if spans and (answer.picture_id or context) and _said(answer.text):
            yield JudgeTask("spans", target, texts, answer.picture_id, context)


def _pair_tasks(turns: Turns, lineups: Iterable[Lineup]) -> Iterator[JudgeTask]:
    for battle_id, picture_id, answer_ids in lineups:
        for a, b in combinations(_judgeable(turns, answer_ids), 2):
            both = (_conversation(turns, a), _conversation(turns, b))
            yield JudgeTask("pairwise", Target(a.id, b.id, battle_id), (both, both[::-1]), picture_id)


def _scene_tasks(arena: Arena, turns: Turns) -> Iterator[JudgeTask]:
    scenes = {scene.picture.id: scene.about for scene in Scenes(arena).load()[0]}
    for answer in (turn for turn in turns.values() if turn.picture_id in scenes and turn.judgeable):
        question, text = _conversation(turns, answer)[-1]
        if found := scenes[answer.picture_id or ""].reference_for(question):
            context, reference = found
            yield JudgeTask("heron", Target(answer.id), ((context, question, reference, text),))


def _probe_tasks(arena: Arena, turns: Turns) -> Iterator[JudgeTask]:
    for probe in arena.store.checks.all_probes():
        *answer_ids, caption_id = (stance.answer_id for stance in probe.stances)
        for caption in _judgeable(turns, [caption_id]):
            for answer in _judgeable(turns, answer_ids):
                yield JudgeTask(
                    "consistency", Target(answer.id), ((caption.text, answer.prompt, answer.text),)
                )


def run_tasks(arena: Arena, run: Run) -> Iterator[JudgeTask]:
    """What a benchmark's own protocol asks of a judge."""
    wanted = [pair for pair in judge_targets(run, arena.store.runs.entries(run.id)) if pair[1]]
    ids = (id_ for _, targets in wanted for t in targets for id_ in (t.answer_id, t.other_answer_id) if id_)
    texts = arena.store.answers.texts(ids)
    for entry, targets in wanted:
        item = entry.stored.item
        for target in targets:
            question, text = item.question or item.prompt, texts[target.answer_id]
            if judged_kind(run) == "consistency":
                yield JudgeTask(
                    "consistency", target, ((texts[target.other_answer_id or ""], question, text),)
                )
            else:
                yield JudgeTask("heron", target, ((item.context, question, item.reference, text),))


def _tasks_of_runs(
    arena: Arena, runs: Sequence[Run], kinds: Collection[JudgmentKind] | None
) -> Iterator[JudgeTask]:
    if kinds and {"pairwise", "score", "spans"} & set(kinds):
        entries = (entry for run in runs for entry in arena.store.runs.entries(run.id, brief=True))
        ids = [e.answer_id for e in entries if e.answer_id and e.answered and not e.only_reasoned]
        yield from _tasks_of_answers(arena, ids, kinds)
    for run in runs:
        if kinds is None or judged_kind(run) in kinds:
            yield from run_tasks(arena, run)


def _tasks_of_answers(
    arena: Arena, ids: Collection[str], kinds: Collection[JudgmentKind]
) -> Iterator[JudgeTask]:
    subjects = arena.store.judgments.subjects
    lineups = subjects.lineups(ids) if "pairwise" in kinds else []
    turns = subjects.turns([*ids, *(id_ for lineup in lineups for id_ in lineup.answer_ids)])
    yield from _answer_tasks(arena, turns, ids, kinds)
    yield from _pair_tasks(turns, lineups)


def all_tasks(arena: Arena, kinds: Collection[JudgmentKind]) -> Iterator[JudgeTask]:
    subjects = arena.store.judgments.subjects
    lineups = subjects.lineups() if "pairwise" in kinds else []
    turns = subjects.turns() if kinds else {}
    yield from _pair_tasks(turns, lineups)
    yield from _answer_tasks(arena, turns, turns, kinds)
    if "heron" in kinds:
        yield from _scene_tasks(arena, turns)
    if "consistency" in kinds:
        yield from _probe_tasks(arena, turns)
    with_references = subjects.runs_with_references() if "heron" in kinds else ()
    for run in (run for run in arena.store.runs.all() if not run.archived):
        if judged_kind(run) in kinds and (judged_kind(run) != "heron" or run.id in with_references):
            yield from run_tasks(arena, run)


def battle_tasks(arena: Arena, battle: Battle) -> list[JudgeTask]:
    """What "Ask the judge" asks about one turn."""
    ids = [side.answer_id for side in battle.sides if side.answer_id]
    turns = arena.store.judgments.subjects.turns(ids)
    pairs = _pair_tasks(turns, [Lineup(battle.id, battle.picture_id, ids)])
    return [*pairs, *_answer_tasks(arena, turns, ids, ("score", "spans"))]


def kinds_in(arena: Arena, scope: JudgeScope) -> list[JudgmentKind]:
    if scope.kinds is None and scope.answer_ids is None and scope.run_ids is not None:
        return sorted({judged_kind(arena.store.runs.get(id_)) for id_ in scope.run_ids})
    return [*(VERSIONS if scope.kinds is None else scope.kinds)]


def tasks_in(arena: Arena, scope: JudgeScope) -> Iterator[JudgeTask]:
    kinds = list(VERSIONS) if scope.kinds is None else scope.kinds
    if scope.answer_ids is not None:
        return _tasks_of_answers(arena, scope.answer_ids, kinds)
    if scope.run_ids is not None:
        return _tasks_of_runs(arena, [*map(arena.store.runs.get, scope.run_ids)], scope.kinds)
    return all_tasks(arena, kinds)
