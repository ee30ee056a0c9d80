"""Captions whose truth people have given, and whether there are enough of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.errors import ArenaError, Message, message
from arena.records.annotations import Queue
from arena.records.answers import Answer
from arena.store import Store
from arena.workflows.label.settled import labelled_answers
from evaluators.claims.grammar import Offsets
from evaluators.claims.triggers import grammar_for

LEAST, LEAST_OF_EACH = 100, 30


@dataclass(frozen=True)
class Label:
    picture: str  # whatever tells one from another
    text: str
    true: bool | None  # None if it is not known
    spans: Sequence[Offsets] = ()


@dataclass(frozen=True)
class Labels:
    name: str
    captions: Sequence[tuple[Answer, Label]]
    notes: Sequence[Message] = ()


def usable(labels: Sequence[Label]) -> tuple[list[int], list[Message]]:
    """The places of those to calibrate on, and what was left out. A repeated caption counts once."""
    same = defaultdict(list)
    for place, label in enumerate(labels):
        same[label.picture, label.text].append(place)
    places, unlabelled, unreadable = [], 0, 0
    for own in same.values():
        known = [place for place in own if labels[place].true is not None]
        if len({labels[place].true for place in known}) != 1:
            unlabelled += 1
        elif grammar_for(labels[known[0]].text) is None:
            unreadable += 1
        else:
            places.append(max(known, key=lambda place: len(labels[place].spans)))
    notes = []
    if unlabelled:
        notes.append(
            message(
                "Captions left out for having no label, or labels that disagree: {count}.", count=unlabelled
            )
        )
    if unreadable:
        notes.append(
            message("Captions left out for being neither English nor Japanese: {count}.", count=unreadable)
        )
    require_enough(labels[place] for place in places)
    return places, notes


def require_enough(labels: Iterable[Label]) -> None:
    given = [*labels]
    true = sum(bool(label.true) for label in given)
    false = len(given) - true
    lacking = max(LEAST - len(given), max(LEAST_OF_EACH - true, 0) + max(LEAST_OF_EACH - false, 0))
    if lacking:
        raise ArenaError(
            "Calibrating needs {least} different labelled captions, with at least {each} true and {each} "
            "false. There are {true} true and {false} false, so label at least {lacking} more.",
            least=LEAST,
            each=LEAST_OF_EACH,
            true=true,
            false=false,
            lacking=lacking,
        )
    if len({label.picture for label in given}) == 1:
        raise ArenaError(
            "These captions are all of one picture. Calibrating needs several, to test on others."
        )


def labels_of_queue(store: Store, queue: Queue) -> Labels:
    captions = []
    for each in labelled_answers(store, queue):
        answer, spans = each.answer, [(span.start, span.end) for span in each.spans]
        if answer.picture_id and not (answer.reply.error or answer.reply.model.control):
            true = None if each.false is None else not each.false
            captions.append(
                (answer, Label(answer.picture_id, answer.reply.text, true, () if true else spans))
            )
    places, notes = usable([label for _, label in captions])
    return Labels(queue.name, [captions[place] for place in places], notes)
