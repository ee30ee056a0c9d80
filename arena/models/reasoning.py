"""Taking the reasoning out of a reply. Local, hosted and imported replies all pass through here."""

from dataclasses import replace

from arena.errors import message
from arena.models.protocol import Partial
from arena.records.answers import Reply
from evaluators.reasoning import TAGS, split_reasoning
from evaluators.tokens import Token, clip

OUT_OF_TOKENS = message(
    "The model ran out of tokens while reasoning, and gave no answer. Raise the token limit, or turn its "
    "reasoning off."
)
ONLY_REASONED = message(
    "The model only reasoned, and gave no answer. Turn its reasoning off, or check its server's reasoning "
    "parser."
)
# The warning on stored answers that hold such reasoning as their text
_MAY_BE_REASONING = message(
    "The reply was cut off with no sign of where its reasoning ends, so it may be reasoning and no answer. "
    "Raise the token limit."
)


def separated(reply: Reply, *, opened: bool = False, hidden: bool = False) -> Reply:
    """`opened` says that the prompt began a block of reasoning; `hidden`, that a server kept it back."""
    parts = split_reasoning(reply.text, opened=opened)
    closed = reply.text.rstrip().endswith(tuple(TAGS.values()))
    if inline := parts.answer != reply.text:
        tokens = (Token(t.start - parts.start, t.end - parts.start, t.logprob) for t in reply.tokens or ())
        reply = replace(
            reply,
            text=parts.answer,
            tokens=reply.tokens and clip(tokens, len(parts.answer)),
            reasoning=_joined(reply.reasoning, parts.reasoning),
        )
    if (
        (inline or reply.reasoning or hidden)
        and not reply.text
        and reply.stop_reason in ("finished", "length")
    ):
        # A block that never closes was cut, though a file or a server may not say so.
        cut = reply.stop_reason == "length" or (inline and not closed)
        advice = OUT_OF_TOKENS if cut else ONLY_REASONED
        return replace(reply, stop_reason="failed", error=advice, tokens=None)
    return reply


def only_reasoned(reply: Reply, *, usually_reasons: bool = False) -> bool:
    """Whether it has no answer by the model's own doing, rather than by a fault.

    `usually_reasons` says that most of the model's other answers came after reasoning. One that was cut off
    with none to show is then still inside a block that the prompt had opened.
    """
    if reply.error:
        # A server's parser may have taken the answer for reasoning.
        finished_so = str(reply.error) == str(ONLY_REASONED) and reply.model.method != "endpoint"
        return finished_so or str(reply.error) == str(OUT_OF_TOKENS)
    if reply.stop_reason != "length":
        return False
    untagged = not split_reasoning(reply.text).start and not reply.reasoning
    return not reply.text.strip() or reply.warning == _MAY_BE_REASONING or (untagged and usually_reasons)


def so_far(index: int, text: str, reasoning: str = "", *, opened: bool = False) -> Partial:
    parts = split_reasoning(text, opened=opened)
    return Partial(index, parts.answer, _joined(reasoning, parts.reasoning))


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
