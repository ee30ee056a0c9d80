"""Reading a vote, and telling how far a round has come."""

from arena.errors import ArenaError
from arena.workflows.compare.rounds import Round
from evaluators.votes import Choice


def choice_named(side: str) -> Choice:
    if side in ("tie", "both_bad"):
        return "tie" if side == "tie" else "both_bad"
    if len(side) == 1 and side.isascii() and side.isalpha():
        return ord(side.upper()) - ord("A")
    raise ArenaError("Vote with a side's letter, tie or both_bad.")


def progress_of(round_: Round) -> str:
    if round_.pace:  # which model is the slower would give it away
        return "Answering"
    return "; ".join(f"{c.spec.contender}: {c.progress.stage}" for c in round_.columns if c.reply is None)
