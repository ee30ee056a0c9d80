"""What the browser is told about a consistency probe, and about a check that may be blind."""

from dataclasses import dataclass

from arena.errors import ArenaError, Message
from arena.records.answers import CAPTION_PROMPT, UNKNOWN_WRITER, Actor, Answer, ModelIdentity
from arena.records.checks import Check, ConsistencyProbe
from arena.ui.pages.compare_views import ComparisonView, comparison_view
from arena.workflows.check.consistency import readings_of
from arena.workflows.check.jobs import battle_id_of
from arena.workflows.check.results import VerifyResult, check_result
from arena.workflows.compare.comparing import load_comparisons
from arena.workflows.context import Arena
from evaluators.claims.consistency import conflicts


@dataclass(frozen=True)
class CheckWithVote:
    caption_id: str
    prompt: str
    mode: str
    threshold: float
    writer: str  # the model's name alone
    has_writer: bool
    vote: ComparisonView | None  # before against after
    result: VerifyResult | None  # withheld until a blind vote is cast


@dataclass(frozen=True)
class StanceView:
    form: str
    prompt: str
    text: str
    error: Message | None
    affirms: bool | None


@dataclass(frozen=True)
class ProbeView:
    fact: str
    understood_as: str
    stances: list[StanceView]
    contradictions: list[tuple[str, str]]


def check_with_vote(arena: Arena, check: Check, viewer: Actor) -> CheckWithVote:
    vote = next(map(comparison_view, load_comparisons(arena, [battle_id_of(check)], viewer)), None)
    caption = arena.store.answers.get(check.caption_id)
    return CheckWithVote(
        caption_id=caption.id,
        prompt=given_prompt(arena.store.answers.original(caption)),
        mode=check.mode,
        threshold=check.threshold,
        writer=caption.reply.model.name,
        has_writer=has_writer(arena, caption.reply.model),
        vote=vote,
        result=None if vote and vote.hidden else check_result(arena.store, check),
    )


def given_prompt(answer: Answer) -> str:
    """Empty for a caption that came without a writer or a question, and is stored under the usual one."""
    stands_in = answer.prompt == CAPTION_PROMPT and answer.reply.model.name == UNKNOWN_WRITER.name
    return "" if stands_in else answer.prompt


def has_writer(arena: Arena, model: ModelIdentity) -> bool:
    """Whether an answer's model can be asked. That of a pasted or imported one mostly cannot."""
    try:
        arena.catalog.spec_of(model)
    except ArenaError:
        return False
    return True


def probe_view(probe: ConsistencyProbe, answers: dict[str, Answer]) -> ProbeView:
    stances, readings = [], readings_of(probe, answers)
    for each in probe.stances:
        answer = answers[each.answer_id]
        reply = answer.reply
        stances.append(
            StanceView(each.form, answer.prompt, reply.text, reply.error, readings[each.form].affirms)
        )
    return ProbeView(probe.fact, probe.understood_as, stances, conflicts(readings))
