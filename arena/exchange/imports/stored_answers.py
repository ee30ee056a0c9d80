"""Finding the stored answers that a file's spans are on."""

from collections.abc import Callable, Collection

from arena.exchange.exports.pseudonyms import keyed_answers
from arena.exchange.exports.spreadsheet import guarded
from arena.io.text import encodable
from arena.records.answers import Answer
from arena.store import Store
from arena.store.answers.answers import Said
from arena.workflows.label.twins import stored_twins


def exported_answers(store: Store) -> Callable[[str, str], Answer | None]:
    """By a row's id and text, the answer that went out from this store, if it is one."""
    keyed = keyed_answers(store)

    def exported(answer_id: str, text: str) -> Answer | None:
        answer_id = keyed.get(answer_id, answer_id)
        stored = store.answers.get_many([answer_id]).get(answer_id) if answer_id else None
        if stored is None:
            return None
        written = encodable(stored.reply.text)
        return stored if encodable(text) in (written, guarded(written)) else None

    return exported


def joined(
    store: Store, given: Collection[Answer], preference: Callable[[str, str], int | None]
) -> dict[str, str]:
    """For each of the given that is not stored itself, the id of a stored twin. No two get the same one.

    `preference` takes the given's id and the twin's. The lowest is taken, and None rules a twin out.
    """
    stored = store.answers.texts(each.id for each in given)
    new = {each.id: Said.of(each) for each in given if each.id not in stored}
    pairs = [
        (rank, twin.model != new[id_].model, id_, twin.id)
        for id_, twins in stored_twins(store, new.values()).items()
        for twin in twins
        if (rank := preference(id_, twin.id)) is not None
    ]
    found, taken = dict[str, str](), set(stored)
    for *_, id_, twin_id in sorted(pairs, key=lambda pair: pair[:2]):
        if id_ not in found and twin_id not in taken:
            found[id_] = twin_id
            taken.add(twin_id)
    return found
