"""JDocQA's two measures: containment for short answers, and Japanese BLEU for open-ended ones."""

import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from evaluators.benchmarks.protocol import Score

_NGRAM_SIZES = (1, 2, 3, 4)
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
    """sacreBLEU's tokenizer and formula. Only the counting is ours, for speed."""
    from sacrebleu.metrics.bleu import BLEU

    wanted, said = _tokens(gold), _tokens(response)
    matched = [_shared(wanted, said, size) for size in _NGRAM_SIZES]
    total = [max(len(said) - size + 1, 0) for size in _NGRAM_SIZES]
    found = BLEU.compute_bleu(matched, total, len(said), len(wanted), "exp", effective_order=False)
    return Score(response.strip() or None, min(found.score / 100, 1.0))


def _shared(wanted: list[str], said: list[str], size: int) -> int:
    """The n-grams of the response that the gold has, each at most as often as it is there."""
    first, second = (
        Counter(zip(*(tokens[start:] for start in range(size)), strict=False)) for tokens in (wanted, said)
    )
    return sum(min(first[ngram], second[ngram]) for ngram in first.keys() & second.keys())


def _tokens(text: str) -> list[str]:
    # MeCab refuses half a surrogate pair, which a response cut short in JSON may end with.
    text = text.encode(errors="replace").decode()
    with _tagger_lock:
        return _tokenizer()(text).split()


@cache
def _tokenizer() -> Callable[[str], str]:
    from sacrebleu.metrics.bleu import BLEU

    tokenizer: Callable[[str], str] = BLEU(tokenize="ja-mecab").tokenizer
    return tokenizer
