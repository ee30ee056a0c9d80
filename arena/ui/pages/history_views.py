"""What the browser is told about an item in a list. What a blind vote hides is never sent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from arena.io.folding import find_term
from arena.io.text import encodable
from arena.records.answers import Answer, StopReason
from arena.records.battles import BattleMode
from arena.records.browsing import CheckLink
from arena.records.disputes import BattleCheck
from arena.records.runs import Entry, Run
from arena.records.stars import Star
from arena.store.search.answer_index import doubt_of
from arena.ui.pages.check_views import given_prompt
from arena.workflows.benchmark.results import benchmark_of
from arena.workflows.browse.listing import ItemKind, Listed
from arena.workflows.compare.comparing import Comparison
from evaluators.votes import Choice

_SHOWN, _BEFORE = 240, 30  # characters in all, and before a match
Excerpt = tuple[str, str, str]  # the match is in the middle


@dataclass(frozen=True)
class StarView:
    starred: bool = False
    note: str = ""

    @classmethod
    def of(cls, star: Star | None) -> "StarView":
        return cls(star.starred, star.note) if star else cls()


@dataclass(frozen=True)
class VoteFacts:
    turns: int
    mode: BattleMode
    choice: Choice | None
    votable: bool


@dataclass(frozen=True)
class RunFacts:
    run_id: str
    run_name: str
    set: str
    item_id: str
    category: str
    score: float | None
    unreadable: bool


@dataclass(frozen=True)
class AnswerFacts:
    stop_reason: StopReason
    length: int
    doubt: float | None


@dataclass(frozen=True)
class HistoryEntry:
    kind: ItemKind
    id: str
    created_at: float
    picture_id: str | None
    question: Excerpt
    text: Excerpt | None
    models: list[str] | None  # a comparison's by position; None until the viewer's blind vote
    answer: AnswerFacts | None  # of the one whose text is shown
    vote: VoteFacts | None
    run: RunFacts | None
    checks: list[CheckLink]
    disputes: list[list[str]]  # each one's rival phrases; none until the viewer's blind vote
    contradicts: bool
    star: StarView


def history_entry(
    item: Listed, terms: Sequence[str], labels: Mapping[str, str], checked: Mapping[str, BattleCheck]
) -> HistoryEntry:
    """`checked` is by battle id."""
    first, comparison = item.answers[0], item.comparison
    shown = _shown(item, terms)
    written = [side.model for side in comparison.battles[0].sides] if comparison else [first.reply.model]
    asked = [given_prompt(answer) for answer in item.answers if answer.relation != "refines"]
    questions = [item.probe.fact] if item.probe else asked or [given_prompt(first)]
    question = next((q for q in questions if _match(q, terms)), questions[0])
    return HistoryEntry(
        kind=item.kind,
        id=item.id,
        created_at=_made_at(item),
        picture_id=first.picture_id,
        question=_excerpt(question, terms),
        text=_excerpt(shown.reply.text, terms) if shown else None,
        models=None if item.hidden else [labels.get(model.id, model.label) for model in written],
        answer=_answer_facts(shown) if shown and not item.hidden else None,
        vote=_vote_facts(comparison) if comparison else None,
        run=_run_facts(*item.entry) if item.entry else None,
        checks=item.checks,
        disputes=[*_disputes(comparison, checked)] if comparison and not item.hidden else [],
        contradicts=bool(item.probe and {True, False} <= {each.affirms for each in item.probe.stances}),
        star=StarView.of(item.star),
    )


def _disputes(comparison: Comparison, checked: Mapping[str, BattleCheck]) -> Iterator[list[str]]:
    for battle in (each for each in comparison.battles if each.id in checked):
        answers = comparison.answers_in(battle)
        for point in (each for each in checked[battle.id].points if each.is_dispute):
            versions = {m.version: point.wording(m, answers[m.answer].reply.text) for m in point.mentions}
            yield [encodable(phrase[:_SHOWN]) for phrase in versions.values()]


def _made_at(item: Listed) -> float:
    if item.kind == "check" and item.checks:
        return item.checks[0].created_at
    return (item.comparison.battles[0] if item.comparison else item.answers[0]).created_at


def _shown(item: Listed, terms: Sequence[str]) -> Answer | None:
    """Which of a blind comparison's answers was found first says which model finished last."""
    if item.hidden and not item.comparison:  # a caption against its rewrite
        return None
    answers = item.answers if item.hidden or item.probe else item.found
    return next((each for each in answers if _match(each.reply.text, terms)), answers[0])


def _match(text: str, terms: Sequence[str]) -> tuple[int, int] | None:
    return next(filter(None, (find_term(text, term) for term in terms)), None)


def _excerpt(text: str, terms: Sequence[str]) -> Excerpt:
    start, end = _match(text := encodable(text), terms) or (0, 0)
    cut = start - _BEFORE if start > 2 * _BEFORE else 0
    return ("…" if cut else "") + text[cut:start], text[start:end], text[end : max(end, cut + _SHOWN)]


def _answer_facts(answer: Answer) -> AnswerFacts:
    return AnswerFacts(answer.reply.stop_reason, len(answer.reply.text), doubt_of(answer))


def _vote_facts(comparison: Comparison) -> VoteFacts:
    ballots = list(comparison.ballots.values())
    choice, votable = ballots[-1].choice if ballots else None, comparison.last_with(2) is not None
    return VoteFacts(len(comparison.battles), comparison.battles[0].mode, choice, votable)


def _run_facts(run: Run, entry: Entry) -> RunFacts:
    item, unreadable = entry.stored.item, benchmark_of(run).could_not_read(entry.score)
    return RunFacts(
        run.id, run.name, run.selection.name, item.id, item.category, entry.score.value, unreadable
    )
