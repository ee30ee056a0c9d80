"""A training set's pictures and captions, for an audit."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError, Message, cannot_read, message
from arena.exchange.imports.imported import collection_name
from arena.exchange.training.opening import OpenSet, open_set
from arena.exchange.training.protocol import Caption
from arena.io.pictures import normalise
from arena.records.answers import CAPTION_PROMPT, Actor, Answer, Reply
from arena.records.ids import derived_id
from arena.store import Store
from arena.workflows.audit.captions import Captions, CaptionSource, LeftOut
from arena.workflows.check.jobs import MAX_CAPTION_CHARACTERS

_NO_PICTURE = message("The row has no picture.")
_SEVERAL_PICTURES = message("The row has several pictures.")
_MISSING_PICTURE = message("The picture was not found.")
_BROKEN_PICTURE = message("The picture cannot be read.")
_NO_CAPTION = message("The caption is empty or missing.")
_BROKEN_CAPTION = message("The caption cannot be read.")


class _Unchecked(Exception):
    def __init__(self, cause: Message, detail: Message | None = None) -> None:
        self.cause, self.detail = cause, detail or cause


def holds_captions(source: CaptionSource) -> bool:
    with open_set(source) as opened:
        return bool(opened.parts)


def read_captions(
    store: Store,
    source: CaptionSource,
    owner: Actor,
    limit: int | None = None,
    on_row: Callable[[int, int], None] = lambda *_: None,
) -> Captions:
    """A fault in the file is found before any picture is stored. A row without an id has its number."""
    items, answers, places, rows = list[tuple[str, str]](), list[Answer](), list[int](), list[str]()
    left_out: dict[Message, LeftOut] = {}
    with open_set(source) as opened:
        total = 0
        for total, _ in enumerate(islice(_captions(opened), limit), 1):
            on_row(0, total)
        pictures = _Pictures(store, owner)
        for place, (path, caption) in enumerate(_captions(opened)):
            on_row(len(items) if limit else place, total)
            try:
                answer = _answer(caption, path, pictures, owner)
            except _Unchecked as fault:
                first = message("{place}: {problem}", place=caption.row, problem=fault.detail)
                known = left_out.get(fault.cause, LeftOut(fault.cause, 0, first))
                left_out[fault.cause] = replace(known, count=known.count + 1)
                continue
            items.append((caption.id or str(place + 1), answer.id))
            answers.append(answer)
            places.append(place)
            rows.append(str(caption.row))
            if len(items) == limit:
                break
    if not items:
        raise _nothing_to_check(source, [*left_out.values()])
    name = collection_name(source.path.expanduser().absolute())
    return Captions(name, items, answers, places, rows, [*left_out.values()])


def _captions(opened: OpenSet) -> Iterator[tuple[Path, Caption]]:
    """Each with its file. A row is named by the file's path in the set, since splits repeat a name."""
    for part in opened.parts:
        path = part.file.path
        for caption in part.captions():
            if path != opened.root:
                values = {**caption.row.values, "path": path.relative_to(opened.root).as_posix()}
                caption = replace(caption, row=Message(caption.row.template, values))
            yield path, caption


def _nothing_to_check(source: CaptionSource, left_out: list[LeftOut]) -> ArenaError:
    path = source.path
    if not left_out and source.columns:
        names = ", ".join(source.columns.values())
        return ArenaError("Nothing in {path} has the column, key or suffix {names}.", path=path, names=names)
    if not left_out:
        return ArenaError("{path} holds no captions.", path=path)
    commonest = max(left_out, key=lambda each: each.count)
    if commonest.cause == _NO_CAPTION:
        return ArenaError(
            "No caption in {path} can be checked. {first} Name their column or key with --column.",
            path=path.name,
            first=commonest.first,
        )
    return ArenaError("No caption in {path} can be checked. {first}", path=path.name, first=commonest.first)


class _Pictures:
    """Stores each picture once, however many captions it has."""

    def __init__(self, store: Store, owner: Actor) -> None:
        self._store, self._owner = store, owner
        self._ids: dict[str, str] = {}

    def id_of(self, caption: Caption, file: Path) -> str:
        try:
            source = caption.pictures[0]()
        except ArenaError as error:
            raise _Unchecked(_MISSING_PICTURE, error.message) from error
        if (key := f"{file}\0{source.key}") not in self._ids:
            try:
                image = normalise(source.read())
            except ArenaError as error:
                raise _Unchecked(_BROKEN_PICTURE, error.message) from error
            except OSError as error:
                raise _Unchecked(_BROKEN_PICTURE, cannot_read(source.name, error).message) from error
            self._ids[key] = self._store.pictures.add(image, owner=self._owner).id
        return self._ids[key]


def _answer(caption: Caption, file: Path, pictures: _Pictures, owner: Actor) -> Answer:
    if caption.problem:
        raise _Unchecked(_BROKEN_CAPTION, caption.problem)
    if len(caption.pictures) != 1:
        raise _Unchecked(_SEVERAL_PICTURES if caption.pictures else _NO_PICTURE)
    if (reply := caption.reply) is None or not (reply.error or reply.text.strip()):
        raise _Unchecked(_NO_CAPTION)
    if len(reply.text) > MAX_CAPTION_CHARACTERS:
        raise _Unchecked(
            message("The text is longer than the limit of {limit} characters.", limit=MAX_CAPTION_CHARACTERS)
        )
    return caption_answer(reply, pictures.id_of(caption, file), owner, caption.prompt or CAPTION_PROMPT)


def caption_answer(reply: Reply, picture_id: str, owner: Actor, prompt: str = CAPTION_PROMPT) -> Answer:
    """The same caption is the same answer, whichever file it came in."""
    id_ = derived_id("caption", picture_id, prompt, reply.model.id, reply.text)
    return Answer(prompt, picture_id, reply, None, owner, id=id_)
