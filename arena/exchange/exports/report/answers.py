"""An answer in a report, with all that people and models have said of it."""

from collections.abc import Sequence

from arena.display.blocks import AnswerColumn
from arena.errors import Message, message
from arena.exchange.exports import labels
from arena.exchange.exports.rows import ExportSource
from arena.io.translation import Text, joined
from arena.records.answers import Actor, Answer
from arena.workflows.compare.results import answer_result
from arena.workflows.label.review import Labels
from arena.workflows.label.suggestions import model_marks
from arena.workflows.label.twins import labels_on


def answer_column(source: ExportSource, answer: Answer, heading: Text) -> AnswerColumn:
    store, reply = source.store, answer.reply
    given = Labels.of(labels_on(store, [answer.id]).get(answer.id, []))
    marks = model_marks(store, {answer.id: reply.text}).get(answer.id, [])
    item = labels.Labelled(answer, "", "", given, marks)
    notes: list[Text] = [*answer_result(0, answer).how_it_went()]
    notes += [_said(each.annotator, each.spans, each.score) for each in labels.of_people(source, item)]
    if ruling := labels.ruling(source, item):
        notes.append(_said(message("Ruling by {name}", name=ruling.annotator), ruling.spans, ruling.score))
    notes += [_said(model_made(each.marker), each.spans) for each in labels.of_models(source, item)]
    notes += [
        (model_made(each.judge.name), ": ", _score(each.verdict.score), ". ", each.verdict.reason)
        for each in store.judgments.of_answers([answer.id])
        if each.verdict and each.verdict.score is not None and not each.repeat
    ]
    wrong = [(span.start, span.end) for span in given.agreed]
    return AnswerColumn(heading, reply.text, notes, wrong, reply.reasoning)


def typed(source: ExportSource, actor: Actor, text: str) -> str:
    """A note or a reason, if it may leave."""
    shown = source.name_of.typed(actor, text)
    if shown != text:
        source.lost(message("Notes and reasons left out, as they go only with people's names"))
    return shown


def model_made(name: str) -> Message:
    return message("{name}, model-made", name=name)


def _score(score: float) -> Text:
    return message("score {score}", score=f"{score:g}")


def _said(who: Text, spans: Sequence[labels.ExportedSpan], score: int | None = None) -> Text:
    parts = [
        f"“{span.text}”"
        + (f" ({span.label})" if span.label else "")
        + ("" if span.correction is None else f" → “{span.correction}”")
        for span in spans
    ]
    marked = "; ".join(parts) or message("nothing marked")
    return (who, ": ", joined("; ", [marked, "" if score is None else _score(score)]))
