"""Which characters go when tags are taken out of a list."""

from collections.abc import Sequence, Set

from evaluators.claims.grammar import Edit, Grammar
from evaluators.claims.markup import markup_places
from evaluators.claims.tag_lists import Tag, TagList, tag_lists


def places_of_tags(text: str, tags: TagList, dropped: Set[Tag]) -> set[int]:
    """Each with the separator after it, or else before it. Markup stays, as do brackets that others share."""
    markup = markup_places(text)
    if dropped and dropped == set(tags.tags):
        return set(range(*tags.span)) - markup

    def brackets(kinds: str, start: int, end: int) -> list[int]:
        return [at for at in range(start, end) if text[at] in kinds and at not in markup]

    gone = set[int]()
    unclosed: list[int] = []  # the brackets that dropped tags opened
    last_separator = range(0)
    for tag, following in zip(tags.tags, [*tags.tags[1:], None], strict=False):
        separator = range(tag.span[1], following.span[0] if following else tag.span[1])
        if tag not in dropped:
            unclosed, last_separator = [], separator
            continue
        unclosed += brackets("([{", tag.span[0], tag.words[0])
        closers = brackets(")]}", tag.words[1], tag.span[1])
        own, shared = closers[: len(unclosed)], closers[len(unclosed) :]
        gone.update(unclosed.pop() for _ in own)
        end = tag.span[1] if not shared else own[-1] + 1 if own else tag.words[1]
        gone.update(place for place in range(tag.span[0], end) if place not in unclosed)
        if shared or not following:
            gone.update(last_separator)
            last_separator = separator
        else:
            gone.update(separator)
    return gone - markup


def deleted_in_tags(text: str, deletions: Sequence[Edit], grammar: Grammar) -> tuple[set[int], list[Edit]]:
    """What goes with the deletions that lie in one tag, and the others. A tag goes with its thing."""
    gone, others = set[int](), list(deletions)
    for tags in tag_lists(text):
        dropped = set()
        for tag in tags.tags:
            own = [edit for edit in others if tag.span[0] <= edit.start and edit.end <= tag.span[1]]
            others = [edit for edit in others if edit not in own]
            marked = {place for edit in own for place in range(edit.start, edit.end)}
            things = [
                c.span for c in grammar.claims_in_tag(tag.text) if c.kind in ("object", "name", "denial")
            ]
            named = {place for span in things for place in tag.places[slice(*span)]} or set(tag.places)
            if marked and named <= marked:
                dropped.add(tag)
            else:
                gone.update(marked, *(_space_beside(text, edit, tag) for edit in own))
        gone |= places_of_tags(text, tags, dropped)
    return gone, others


def _space_beside(text: str, edit: Edit, tag: Tag) -> list[int]:
    """For a deletion of whole words."""
    edges = [place for place in (edit.end, edit.start - 1) if tag.words[0] <= place < tag.words[1]]
    return edges[:1] if all(text[place] in " _" for place in edges) else []
