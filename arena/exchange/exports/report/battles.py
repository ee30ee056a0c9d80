"""The battles that were made from a report's runs: how the votes fell, and the battles themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from more_itertools import chunked

from arena.display.blocks import Cell, Heading, Paragraph, Section, Table
from arena.errors import message
from arena.exchange.exports.report.answers import model_made
from arena.exchange.exports.report.chosen import ChosenSet, every_run
from arena.exchange.exports.report.comparisons import LATEST, comparison_sections
from arena.exchange.exports.rows import ExportSource
from arena.records.battles import Ballot, Battle
from arena.workflows.benchmark.run_battles import collection_of
from arena.workflows.benchmark.titles import set_title

_PAGE = 500


def battles(source: ExportSource, sets: Sequence[ChosenSet]) -> Iterator[Section]:
    store = source.store
    collections = {collection_of(each.run) for each in every_run(sets)}
    stored = [battle for collection in collections for battle in store.battles.all(collection)]
    of_sets = [_made_from(chosen, stored) for chosen in sets]
    made = {id_: battle for own in of_sets for id_, battle in own.items()}
    ballots = [ballot for page in chunked(made, _PAGE) for ballot in store.ballots.of_battles(page)]
    # Those that people voted on come first, since a judge may have voted on hundreds.
    first = sorted(ballots, key=lambda ballot: (ballot.actor.kind != "person", -ballot.created_at))
    voted = [*dict.fromkeys(made[ballot.battle_id].comparison_id for ballot in first)]
    if len(voted) > LATEST:
        source.lost(message("Battles counted but not shown"), len(voted) - LATEST)
    about = message(
        "Battles made from these runs: {made}. With a vote: {voted}. Shown below: {shown}. Only blind votes "
        "with no leaked name are counted.",
        made=len(made),
        voted=len(voted),
        shown=min(len(voted), LATEST),
    )
    counted = [each for each in ballots if each.blind and not each.leaked]
    rows = [row for chosen, own in zip(sets, of_sets, strict=True) for row in _tally(chosen, own, counted)]
    headings = [message("Pair"), message("Votes by"), message("Won"), message("Tied"), message("Lost")]
    yield Section([Heading(message("Battles")), Paragraph(about), *([Table(headings, rows)] if rows else [])])
    yield from comparison_sections(source, voted[:LATEST], level=3)


def _run_of(chosen: ChosenSet) -> dict[str, int]:
    """By answer id. A sample shares its answers with its whole set, so each set is counted by itself."""
    return {
        e.answer_id: at for at, each in enumerate(chosen.runs) for e in each.loaded.entries if e.answer_id
    }


def _made_from(chosen: ChosenSet, stored: Sequence[Battle]) -> dict[str, Battle]:
    run_of = _run_of(chosen)
    return {each.id: each for each in stored if all(side.answer_id in run_of for side in each.sides)}


def _tally(chosen: ChosenSet, made: dict[str, Battle], ballots: Sequence[Ballot]) -> list[list[Cell]]:
    """A row for each pair of runs and voter. People are one voter, and each judge is another."""
    counts = defaultdict[tuple[int, int, str], Counter[int | None]](Counter)
    runs, run_of = chosen.runs, _run_of(chosen)
    for ballot in (each for each in ballots if each.battle_id in made):
        on_side = {side.position: run_of[side.answer_id or ""] for side in made[ballot.battle_id].sides}
        judge = ballot.actor.name if ballot.actor.kind == "model" else ""
        for pair in ballot.pairs:
            a, b = on_side[pair.a], on_side[pair.b]
            counts[min(a, b), max(a, b), judge][{"model_a": a, "model_b": b}.get(pair.winner)] += 1
    return [
        [
            Cell(
                message("{first} against {second}", first=runs[b].label, second=runs[a].label),
                set_title(chosen.selection),
            ),
            Cell(model_made(judge) if judge else message("People")),
            *(Cell(str(won[winner])) for winner in (b, None, a)),
        ]
        for (a, b, judge), won in sorted(counts.items())
    ]
