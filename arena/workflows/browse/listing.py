"""Answers gathered into what a person made: a comparison, a probe or a check is one item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from arena.records.answers import Answer
from arena.records.browsing import AnswerFilter, CheckLink
from arena.records.checks import ConsistencyProbe
from arena.records.runs import Entry, Run
from arena.records.stars import Star
from arena.workflows.asking import clean_text
from arena.workflows.browse.finding import Browsing
from arena.workflows.compare.comparing import Comparison, load_comparisons
from arena.workflows.context import Arena

ItemKind = Literal["comparison", "run", "import", "check", "probe", "answer"]
MAX_NOTE_CHARACTERS = 2000


@dataclass(frozen=True)
class Listed:
    kind: ItemKind
    id: str  # of the comparison, the probe, or otherwise the answer
    found: list[Answer]  # the first of its answers that the filter found or, after its caption, a rewrite
    answers: list[Answer]  # in an order that says nothing about their models
    hidden: bool  # it awaits the viewer's blind vote
    checks: list[CheckLink]
    star: Star | None = None
    comparison: Comparison | None = None
    probe: ConsistencyProbe | None = None
    entry: tuple[Run, Entry] | None = None


def listed(arena: Arena, browsing: Browsing, asked: AnswerFilter, answer_ids: Sequence[str]) -> list[Listed]:
    store, viewer = arena.store, browsing.viewer
    stored = store.answers.get_many(answer_ids)
    found = [stored[id_] for id_ in answer_ids if id_ in stored]  # one may have just been erased
    roots = {answer.id: store.answers.original(answer) for answer in found}
    places = store.finder.places({*roots, *(root.id for root in roots.values())}, viewer, browsing.owner)
    root_ids = [root.id for root in roots.values()]
    compared = {c.id: c for c in load_comparisons(arena, [*set(places.comparisons.values())], viewer)}
    entries = (
        {} if browsing.owner else store.runs.of_answers(root_ids, [r.id for r in browsing.runs(asked) or ()])
    )
    runs = {run_id: store.runs.get(run_id) for run_id in {run_id for run_id, _ in entries.values()}}
    items: dict[str, Listed] = {}
    for answer in found:
        root = answer if asked.kind == "check" else roots[answer.id]
        hidden = not places.hidden.isdisjoint((root.id, answer.id))
        checks = places.checks.get(root.id, [])
        own = [*{root.id: root, answer.id: answer}.values()]
        item = Listed("answer", root.id, own, own, hidden, checks)
        if asked.kind == "check":
            item = replace(item, kind="check")
        elif comparison := compared.get(places.comparisons.get(root.id, "")):
            answers = answers_of(comparison)
            item = Listed(
                "comparison", comparison.id, own, answers, comparison.hidden, [], comparison=comparison
            )
        elif (probe_id := places.probes.get(root.id)) and probe_id not in items:
            item = _of_probe(arena, probe_id, own) or item
        elif probe_id:
            continue
        elif root.id in entries:
            run, entry = runs[entries[root.id][0]], entries[root.id][1]
            item = replace(item, kind="run" if run.decoding else "import", entry=(run, entry))
        else:
            item = replace(item, kind="check" if checks else "answer" if root.decoding else "import")
        items.setdefault(item.id, item)
    stars = store.stars.of_person(viewer, (answer.id for item in items.values() for answer in item.answers))
    return [replace(item, star=_star_among(item.answers, stars)) for item in items.values()]


def answers_of(comparison: Comparison) -> list[Answer]:
    return [answer for battle in comparison.battles for answer in comparison.answers_in(battle).values()]


def _of_probe(arena: Arena, probe_id: str, found: list[Answer]) -> Listed | None:
    if (probe := arena.store.checks.probe(probe_id)) is None:
        return None
    answers = arena.store.answers.get_many(stance.answer_id for stance in probe.stances)
    in_order = [answers[stance.answer_id] for stance in reversed(probe.stances)]  # the caption first
    return Listed("probe", probe.id, found, in_order, False, [], probe=probe)


def _star_among(answers: Sequence[Answer], stars: dict[str, Star]) -> Star | None:
    given = [stars[answer.id] for answer in answers if answer.id in stars]
    return max(given, key=lambda star: (star.starred, bool(star.note)), default=None)


def put_star(browsing: Browsing, answers: Sequence[Answer], starred: bool | None, note: str | None) -> Star:
    """On each of an item's answers. What is None stays, so that a star from one tab keeps another's note."""
    stars = browsing.store.stars.of_person(browsing.viewer, (answer.id for answer in answers))
    before = _star_among(answers, stars) or Star("", browsing.viewer, starred=False)
    starred = before.starred if starred is None else starred
    note = before.note if note is None else clean_text(note, MAX_NOTE_CHARACTERS)
    changed = [Star(answer.id, browsing.viewer, starred, note) for answer in answers]
    browsing.store.stars.set(*changed)
    return changed[0]
