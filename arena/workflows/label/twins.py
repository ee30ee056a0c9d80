"""Twins are answers that say the same about the same picture, so what is false in one is false in all."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from arena.records.annotations import Annotation
from arena.records.answers import NO_QUESTION
from arena.store import Store
from arena.store.answers.answers import Said


def may_be_one_question(one: str, other: str) -> bool:
    """A yes to one question is no twin of a yes to another."""
    return one.strip() == other.strip() or one in NO_QUESTION or other in NO_QUESTION


def stored_twins(store: Store, given: Collection[Said]) -> dict[str, list[Said]]:
    """Oldest first, by the id of each of the given, which need not be stored."""
    stored = defaultdict[tuple[str | None, str], list[Said]](list)
    of_pictures = store.answers.said("picture_id", {each.picture_id for each in given if each.picture_id})
    of_texts = store.answers.said("text", {each.text for each in given if not each.picture_id})
    for each in (*of_pictures, *(each for each in of_texts if not each.picture_id)):
        stored[each.picture_id, each.text].append(each)
    return {
        own.id: [each for each in stored[own.picture_id, own.text] if _are_twins(own, each)] for own in given
    }


def _are_twins(one: Said, other: Said) -> bool:
    if one.id == other.id:
        return False
    if one.picture_id:
        return may_be_one_question(one.prompt, other.prompt)
    return bool(one.prompt) and one.prompt == other.prompt  # nothing else says what they are about


def twin_ids(store: Store, answer_ids: Iterable[str]) -> dict[str, list[str]]:
    found = stored_twins(store, store.answers.said("id", answer_ids))
    return {id_: [each.id for each in twins] for id_, twins in found.items()}


def labels_on(store: Store, answer_ids: Collection[str]) -> dict[str, list[Annotation]]:
    """People's standing labels, by answer id. An answer without any has those imported for a twin."""
    found = store.annotations.of_answers(answer_ids)
    imported = {queue.id for queue in store.queues.all() if queue.owner.kind == "import"}
    if not imported:
        return found
    lenders = store.annotations.lenders(id_ for id_ in answer_ids if id_ not in found)
    lent = store.annotations.of_answers(set(lenders.values()))
    for id_, lender in lenders.items():
        found[id_] = [each for each in lent[lender] if each.queue_id in imported]
    return found
