"""Importing pairwise votes, with their conversations and dates."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError, message
from arena.exchange.exports.pseudonyms import known_ballots
from arena.exchange.imports.imported import Imported, Losses, OnProgress, collection_name, unwatched
from arena.exchange.imports.layouts import VOTES
from arena.exchange.imports.pictures import store_pictures
from arena.exchange.imports.vote_rows import ROLES, GivenVote, VoteReader
from arena.models.reasoning import separated
from arena.records.answers import Actor, Answer, ModelIdentity, Reply
from arena.records.battles import Ballot, Battle, Side
from arena.records.ids import derived_id
from arena.records.imports import ARRIVING
from arena.store import Store
from evaluators.language import detect_language
from evaluators.reading.layouts import OpenTable
from evaluators.votes import Pair, Winner, choice_of

_SWAPPED: dict[Winner, Winner] = {"model_a": "model_b", "model_b": "model_a"}


def import_votes(
    store: Store,
    path: Path,
    *,
    collection: str | None = None,
    judge: str | None = None,
    blind: bool = True,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    on_progress: OnProgress = unwatched,
) -> Imported:
    """All of the file or, on any mistake, none of it. `judge` names the model that cast these votes."""
    name, losses = collection_name(path, collection), Losses()
    table = OpenTable(path, ROLES, VOTES, columns, encoding)
    given = [*map(VoteReader(table, losses).read, table.rows(on_progress))]
    present = known_ballots(store, (each.ballot_id for each in given))  # as when our own export is imported
    new = [each for each in given if each.ballot_id not in present]
    batch = _Batch(store, name, judge, blind)
    ballots = [*map(batch.ballot, new)]
    undated = [each for each in new if each.time is None]
    if 0 < len(undated) < len(new):
        raise ArenaError(
            "{place} has no date, though other rows do. Give it one, or leave all out with --column time=.",
            place=undated[0].place,
        )
    with store.imports.arriving("votes", name, path.name) as arrival:
        pictures = store_pictures(store, (each.picture for each in new), ARRIVING, on_progress)
        battles, answers = batch.new_battles(pictures)
        on_progress("storing", 0, len(ballots))
        arrival.brings(ballots=(each.id for each in ballots), battles=(each.battle_id for each in ballots))
        imported = store.ballots.add_with_battles(ballots, battles, answers)
    warnings = [*losses.warnings(), *table.unused()]
    if undated and imported:
        warnings.append(message("The file has no dates, so its votes are dated by this import."))
    return Imported(imported, len(given) - imported, name, tuple(warnings))


class _Batch:
    def __init__(self, store: Store, collection: str, judge: str | None, blind: bool) -> None:
        self._collection, self._judge, self._blind, self._now = collection, judge, blind, time.time()
        self._names = {
            b.id: tuple(side.model.name for side in b.sides) for b in store.battles.all(collection)
        }
        self._seen: Counter[str] = Counter()
        self._new: dict[str, GivenVote] = {}  # each battle's first vote
        self.owner = Actor(collection, "import")

    def ballot(self, vote: GivenVote) -> Ballot:
        voter, winner = self._voter(vote), vote.winner
        external_id = vote.external_id or self._numbered(*vote.models, winner, voter.id, vote.stamp)
        battle_id = derived_id("battle", self._collection, external_id)
        if battle_id not in self._names:
            self._names[battle_id], self._new[battle_id] = vote.models, replace(vote, external_id=external_id)
        if (stored := self._names[battle_id]) != vote.models:
            if stored != vote.models[::-1]:
                raise ArenaError(
                    "{place}: id {id} is already a battle between {one} and {other}.",
                    place=vote.place,
                    id=external_id,
                    one=stored[0],
                    other=stored[1],
                )
            winner = _SWAPPED.get(winner, winner)
        pair = Pair(0, 1, winner)
        return Ballot(
            id=self._numbered(battle_id, voter.id, winner),
            battle_id=battle_id,
            actor=voter,
            choice=choice_of(pair),
            pairs=(pair,),
            blind=self._blind and vote.blind,
            leaked=vote.leaked,
            reason=vote.reason,
            created_at=vote.time or self._now,
        )

    def _numbered(self, *parts: str) -> str:
        """The same id in every import of the file, yet another for each identical row within it."""
        key = derived_id(*parts)
        self._seen[key] += 1
        return derived_id(key, self._seen[key])

    def _voter(self, vote: GivenVote) -> Actor:
        if self._judge or vote.by_model:
            return Actor(self._judge or vote.voter, "model")
        return Actor(f"{self._collection}/{vote.voter}")  # worker 7 elsewhere is someone else

    def new_battles(self, pictures: Mapping[str, str]) -> tuple[list[Battle], list[Answer]]:
        battles, answers = [], list[Answer]()
        for id_, vote in self._new.items():
            picture_id = pictures[vote.picture.key] if vote.picture else None
            models = [ModelIdentity(name, name) for name in vote.models]
            turns = [self._answers(id_, vote, side, model, picture_id) for side, model in enumerate(models)]
            answers += (answer for own in turns for answer in own)
            battles.append(self._battle(id_, vote, models, [own[-1] for own in turns if own]))
        return battles, answers

    def _battle(
        self, id_: str, vote: GivenVote, models: Sequence[ModelIdentity], last: Sequence[Answer]
    ) -> Battle:
        prompt = last[0].prompt if last else ""
        return Battle(
            id=id_,
            comparison_id=id_,
            turn=0,
            mode="blind" if self._blind else "named",
            prompt=prompt,
            picture_id=last[0].picture_id if last else None,
            sides=tuple(Side(i, model, last[i].id if last else None) for i, model in enumerate(models)),
            owner=self.owner,
            language=detect_language(prompt),
            collection=self._collection,
            external_id=vote.external_id,
            created_at=vote.time or self._now,
        )

    def _answers(
        self, battle_id: str, vote: GivenVote, side: int, model: ModelIdentity, picture_id: str | None
    ) -> list[Answer]:
        turns: list[Answer] = []
        for prompt, text in vote.conversations[side] if vote.conversations else ():
            answer = Answer(
                prompt,
                picture_id,
                separated(Reply(model, text, "finished")),
                None,
                self.owner,
                id=derived_id(battle_id, side, len(turns)),
                created_at=vote.time or self._now,
            )
            turns.append(replace(answer, parent_id=turns[-1].id, relation="follows") if turns else answer)
        return turns
