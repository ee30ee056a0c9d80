"""Refusing, as people's labels, spans that show a model's hand. They would corrupt every figure."""

import re
from collections import defaultdict
from collections.abc import Sequence

from arena.errors import ArenaError, Message, message
from arena.exchange.exports.pseudonyms import naming
from arena.exchange.imports.layouts.protocol import UNNAMED
from arena.exchange.imports.revisions import Offered
from arena.records.answers import UNKNOWN_WRITER
from arena.store import Store

_AS_A_MODEL_IS_NAMED = re.compile(
    r"detector|verifi(er|cation)|classifier|predict|検出|(?<![a-z])(model|llm|vlm|(chat)?gpt)(?![a-z])"
    r"|llava|qwen|internvl|smolvlm|(claude|gemini)-(\d|opus|sonnet|haiku|pro|flash)",
    re.IGNORECASE,
)


def refuse_models(store: Store, offered: Sequence[Offered]) -> None:
    by_annotator = defaultdict[str, list[Offered]](list)
    for each in offered:
        by_annotator[each.given.annotator].append(each)
    names = (*(model.name for model in store.answers.models()), *store.judgments.judges_by_prompt())
    known = {form.casefold() for name in names for form in (name, name.partition(" (")[0])}
    known -= {UNNAMED, UNKNOWN_WRITER.name}
    for annotator, own in by_annotator.items():
        if (sign := _sign(annotator, own, known)) and not _has_labelled_here(store, annotator, own):
            raise ArenaError(
                "{place}: these spans look like a detector's and not a person's, since {sign}. "
                "Import them with --judge NAME, or on the page name the detector.",
                place=own[0].place,
                sign=sign,
            )


def _sign(annotator: str, own: Sequence[Offered], known: set[str]) -> Message | None:
    if any(each.given.scored for each in own):
        return message("they have scores")
    # An address or an import's prefix may hold any word.
    name = annotator.partition("@")[0].rpartition("/")[2]
    if (len(annotator) > 2 and annotator.casefold() in known) or _AS_A_MODEL_IS_NAMED.search(name):
        return message("'{name}' is a model's name", name=annotator[:60])
    marked = [each.given for each in own if each.given.marks]
    # In our own export, from another arena, it may be a person who accepted every suggestion.
    foreign = all(each.given.exported_by_us and not each.returned for each in own)
    if marked and all(each.suggested for each in marked) and not foreign:
        return message("a model marked every one of them")
    return None


def _has_labelled_here(store: Store, annotator: str, own: Sequence[Offered]) -> bool:
    """Someone whose labels we exported is a person, whatever they are called or have accepted."""
    pseudonym = naming(store, names=False)
    stored = store.annotations.versions(each.answer_id for each in own if each.returned)
    people = {each.actor for versions in stored.values() for each in versions}
    return any(annotator in (each.name, pseudonym(each)) for each in people)
