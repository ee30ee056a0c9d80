"""JDocQA's two measures: containment for short answers, and Japanese BLEU for open-ended ones."""

import threading
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from evaluators.benchmarks.protocol import Score

if TYPE_CHECKING:
    from sacrebleu.metrics.bleu import BLEU

_tagger_lock = threading.Lock()  # a MeCab tagger is not thread-safe


def containment(golds: Sequence[str], response: str) -> Score:
    answer = _normalised(response)
    return Score(answer or None, float(bool(answer) and any(_normalised(gold) in answer for gold in golds)))


def _normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for filler in ("です", "。", "、", " "):
        text = text.replace(filler, "")
    return text.strip()


def bleu(gold: str, response: str) -> Score:
    # A corpus of one sentence: `sentence_score` is the same sum, but warns each time about effective order.
    with _tagger_lock:
        points = _metric().corpus_score([_encodable(response)], [[_encodable(gold)]]).score
    return Score(response.strip() or None, min(points / 100, 1.0))


def _encodable(text: str) -> str:
    """MeCab refuses half a surrogate pair, which a response cut short in JSON may end with."""
    return text.encode(errors="replace").decode()


@cache
def _metric() -> "BLEU":
    from sacrebleu.metrics.bleu import BLEU

    return BLEU(tokenize="ja-mecab", smooth_method="exp", effective_order=False)
