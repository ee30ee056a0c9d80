"""Making a person's or a judge's edits to a text, and mending the grammar beside each.

Deleting a thing, a quality or a number takes that claim out as a repair does. Other words go just as marked.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evaluators.claims.grammar import SIDES, Claim, Edit, Grammar, Offsets
from evaluators.claims.prose import prose_lines
from evaluators.claims.triggers import grammar_for
from evaluators.language import detect_language
from evaluators.sentences import sentence_spans
from evaluators.verification.boxes import empty_boxes
from evaluators.verification.mending import Mending
from evaluators.verification.tag_cuts import deleted_in_tags
from evaluators.verification.tracing import Traced, line_around, spelt, with_its_break

NEW = -1  # the place of a character that an edit brought

_SENTENCE_START = re.compile(r"(?:\A[\s>]*(?:[-*+•・]|\d+[.)])?|[.!?][\"”’)*_]* |[。！？])[\s*_]*\Z")
_SENTENCE_END = re.compile(r"[*_]*(?:[.!?](?!\w)|[。！？]|\s*\Z)")
_DANGLING = re.compile(r"(?:[ \t,;:、]|\b(?:and|or|but)\b)*\Z")
_REST_OF_A_LIST = re.compile(r", (?:[\w-]+ ?){1,3},? (?:and|or) ")
_ARTICLE = re.compile(r"\b(an?) [*_]*\Z", re.IGNORECASE)
# These come and go with the claims beside them.
_SMALL_WORD = re.compile(
    r"an?|the|its|his|her|their|this|these|those|another|no|very|and|or|[とやのながはをも]|\W+", re.IGNORECASE
)


def edited(text: str, edits: Sequence[Edit]) -> Traced:
    """`edits` must not overlap."""
    now = [(character, place) for place, character in enumerate(text)]
    for edit in sorted((each for each in edits if each.text), key=lambda each: each.start):
        start = edit.start + len(now) - len(text)
        now[start : start + edit.end - edit.start] = [(character, NEW) for character in edit.text]
        now = _with_fitting_article(now, start, text[edit.start :])
    deletions = [edit for edit in edits if not edit.text]
    grammar = grammar_for(text) if deletions else None
    in_tags, deletions = deleted_in_tags(text, deletions, grammar) if grammar else (set(), deletions)
    as_claims, as_marked = set[int](), set[int]()
    for edit in deletions:
        for first, last in sentence_spans(text[edit.start : edit.end]):
            start, end = edit.start + first, edit.start + last
            piece = text[start:end]
            trimmed = end - len(piece.lstrip()), start + len(piece.rstrip())
            if grammar and piece.strip() and (words := _words_of_claims(text, *trimmed, grammar)):
                as_claims |= words
            else:
                as_marked.update(range(start, end))
    now = _without_characters(now, as_marked)
    if grammar and as_claims:
        now = _without_claims(now, as_claims, grammar)
    now = [each for each in _without_characters(now, as_claims) if each[1] not in in_tags]
    replaced = {place for edit in edits if edit.text for place in range(edit.start, edit.end)}
    left = replaced | {place for character, place in now if character.isalnum()}
    boxes = empty_boxes(text, left, set(), grammar) if grammar else set()
    return [each for each in now if each[1] not in boxes]


def _words_of_claims(text: str, start: int, end: int, grammar: Grammar) -> set[int]:
    """The places of a piece's words, if it names claims: "a dog", not "with a dog" or a whole sentence."""
    first, last = line_around(text, start, end)
    line, start, end = text[first:last], start - first, end - first
    words = [(a, b) for a, b in grammar.words(line) if start <= a and b <= end]
    words = [(a, b) for a, b in words if not _SMALL_WORD.fullmatch(line[a:b])]
    for prose in prose_lines(line):
        claims = [*grammar.claims_in_prose(prose.text), *_other_nouns(prose.text, grammar)]
        claims = list(filter(_goes_as_a_claim, claims))
        spans = [prose.original(claim.span) for claim in claims]
        foci = [prose.original((claim.focus[0][0], claim.focus[-1][1])) for claim in claims]
        if (start, end) in foci:
            return set(range(first + start, first + end))
        openers = {a for a, _ in (*spans, *map(prose.original, grammar.content_words(prose.text)))}
        inside = [(a, b) for a, b in foci if start <= a and b <= end]
        if inside and words and words[0][0] in openers and not _is_sentence(line, start, end):
            return {first + place for span in (*words, *inside) for place in range(*span)}
    return set()


def _is_sentence(line: str, start: int, end: int) -> bool:
    last = len(line[:end].rstrip(".!?。！？"))
    return bool(_SENTENCE_START.search(line[:start]) and _SENTENCE_END.match(line, last))


def _goes_as_a_claim(claim: Claim) -> bool:
    """A phrase or a sentence goes just as it is marked."""
    return claim.value in SIDES if claim.kind == "position" else claim.kind not in ("action", "statement")


def _other_nouns(line: str, grammar: Grammar) -> Iterator[Claim]:
    """Those that no check asks about, such as "background", since a person may delete those too."""
    foci = (
        span for claim in grammar.claims_in_prose(line) if _goes_as_a_claim(claim) for span in claim.focus
    )
    claimed = {place for span in foci for place in range(*span)}
    for noun in _english_nouns(line):
        if claimed.isdisjoint(range(*noun)):
            yield Claim("object", noun, (noun,), line[slice(*noun)].lower(), "", "")


def _english_nouns(line: str) -> Iterator[Offsets]:
    """The last noun of each phrase."""
    from evaluators.claims.english_words import tagged  # slow to import

    words = tagged(line) if detect_language(line) == "en" else []
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word.role == "noun" and not (following and following.role == "noun"):
            yield word.span


def _without_claims(now: Traced, doomed: set[int], grammar: Grammar) -> Traced:
    """The things that are not marked count as supported, so they outlive their sentence."""
    text = spelt(now)
    marked = "".join(character if place in doomed else " " for character, place in now).lower()

    def claims(line: str) -> list[Claim]:
        others = (noun for noun in _other_nouns(line, grammar) if noun.subject in marked)
        return [*grammar.claims_in_prose(line), *others]

    supported = {claim.key for claim in grammar.claims(text)}
    mending = Mending(text, {}, supported, replace(grammar, claims_in_prose=claims))
    faults = {
        each
        for each in mending.mentions
        if _goes_as_a_claim(each.claim) and now[each.start][1] in doomed and now[each.end - 1][1] in doomed
    }
    mended = mending.without(faults)
    shared = Counter(place for _, place in mended)
    return [
        (character, now[at][1] if shared[at] == 1 and character.lower() == text[at].lower() else NEW)
        for character, at in mended
    ]


def _without_characters(now: Traced, doomed: set[int]) -> Traced:
    while marked := [index for index, (_, place) in enumerate(now) if place in doomed]:
        start = end = marked[0]
        while end < len(now) and now[end][1] in doomed:
            end += 1
        now = _cut(now, start, end)
    return now


def _cut(now: Traced, start: int, end: int) -> Traced:
    """A model would learn a stray space or comma as the sign of a good answer."""
    text = spelt(now)
    first, last = line_around(text, start, end)
    cut = text[start:end]
    while first < start and end < last and text[start - 1] == text[end] in "*_`~":  # emphasis around nothing
        start, end = start - 1, end + 1
    before, after = text[first:start], text[end:last]
    opens = _SENTENCE_START.search(before)
    if opens and opens.start() == 0 and not re.search(r"\w", after) and re.search(r"\w", cut):
        start, end = with_its_break(text, first, last)
    elif opens:
        end = last - len(after.lstrip(" \t,;:.!?、。！？"))
        start = first + len(before.rstrip()) if end == last else start
        if end < last and cut[0].isupper():
            now = [*now[:end], (text[end].upper()[0], now[end][1]), *now[end + 1 :]]
    elif _SENTENCE_END.match(after.lstrip()):
        start, end = first + len(_DANGLING.sub("", before)), last - len(after.lstrip())
    elif before.rstrip()[-1] in ",、" and after.lstrip()[0] in ",、":
        start = first + len(before.rstrip()) - 1
        end += after.startswith(",") and not _REST_OF_A_LIST.match(after)  # both commas of an aside
    elif after[0] == "," and _ARTICLE.search(before):
        end = last - len(after.lstrip(", "))
    elif before.endswith(" ") and after[0] in " ,;:":
        start, end = (start, end + 1) if after[0] == " " else (start - 1, end)
    elif cut.strip() and cut[0] == cut[-1] == " " and after[0].isalnum():
        now, start = [*now[:start], (" ", NEW), *now[start + 1 :]], start + 1
    return _with_fitting_article([*now[:start], *now[end:]], start, cut.lstrip())


def _with_fitting_article(now: Traced, place: int, former: str) -> Traced:
    """An "a" or "an" before this place was chosen for the `former` words."""
    text = spelt(now)
    if (
        not (found := _ARTICLE.search(text, max(0, place - 8), place))
        or not text[place : place + 1].isalpha()
    ):
        return now
    from evaluators.claims.english_words import article_for  # slow to import

    if (fitting := article_for(text[place:])) == article_for(former):
        return now
    start, end = found.span(1)
    return [*now[: start + 1], *((letter, now[start][1]) for letter in fitting[1:]), *now[end:]]
