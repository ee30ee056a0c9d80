"""What to tell someone before a judge starts: why there is nothing to do, or that it will see no picture."""

from collections.abc import Collection, Sequence

from arena.errors import Message, message
from arena.workflows.judge.tasks import JudgeTask
from evaluators.judging.prompts import JudgmentKind

_NOTHING: dict[JudgmentKind, Message] = {
    "pairwise": message("Nothing to compare: no two finished answers stand in one battle."),
    "score": message("Nothing to score: there is no finished answer, other than a control's."),
    "spans": message("Nothing to mark: no finished answer has a picture, or an item with a written context."),
    "heron": message("Nothing to grade against a reference: no finished answer has a reference answer."),
    "consistency": message("Nothing to hold against a caption: no finished answer has its model's caption."),
}


def notes_on(tasks: Sequence[JudgeTask], kinds: Collection[JudgmentKind], waiting: int) -> list[Message]:
    """`waiting` counts the judgments of these tasks that have no grade."""
    if not tasks:
        return [_NOTHING[kind] for kind in kinds]
    notes = [] if waiting else [message("This judge has already graded all that can be judged here.")]
    if from_text := {task.target for task in tasks if task.context}:
        note = message(
            "Answers without a picture: {count}. Their spans are marked from text, the item's written "
            "context, so what it leaves out cannot be found wrong.",
            count=len(from_text),
        )
        notes.append(note)
    return notes
