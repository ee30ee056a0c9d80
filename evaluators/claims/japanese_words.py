"""Japanese words, from MeCab with IPAdic. It starts at once, so marking uses it and not the parser."""

import re
from dataclasses import dataclass

import ipadic
import MeCab

from evaluators.claims.grammar import Offsets, canonical
from evaluators.claims.japanese_vocabulary import COLOURS

_COUNTER = re.compile(r"[一二三四五六七八九1-9]つ|[一二]人")  # single entries in the dictionary


@dataclass(frozen=True)
class Tagged:
    text: str
    span: Offsets
    features: tuple[str, ...]

    @property
    def base(self) -> str:
        return self.features[6] if self.features[6] != "*" else self.text

    @property
    def reading(self) -> str:
        """In katakana; a word that IPAdic lacks is left as it is."""
        return self.features[7] if len(self.features) > 7 else self.text


def tagged(text: str) -> list[Tagged]:
    plain = re.sub("[\0\ud800-\udfff]", " ", text)
    tagger = MeCab.Tagger(ipadic.MECAB_ARGS)  # one for each call, since it is not thread-safe
    found: list[Tagged] = []
    node, position = tagger.parseToNode(plain), 0
    while node:
        if node.surface:
            start = plain.index(node.surface, position)
            position = start + len(node.surface)
            word = Tagged(node.surface, (start, position), tuple(node.feature.split(",")))
            if word.text in ("色", "製") and found and found[-1].features[0] == "名詞":  # オレンジ色, 金属製
                joined = found.pop()
                word = Tagged(joined.text + word.text, (joined.span[0], position), ("名詞", "一般", *"*****"))
            found.append(word)
        node = node.next
    return found


def words(text: str) -> list[Offsets]:
    return [word.span for word in tagged(text)]


def content_words(text: str) -> list[Offsets]:
    """Nouns, adjectives and numbers."""
    found = tagged(text)
    pairs = zip(found, [*found[1:], None], strict=False)
    return [word.span for word, following in pairs if _is_content(word, following)]


def _is_content(word: Tagged, following: Tagged | None) -> bool:
    part, kind, detail = word.features[:3]
    next_text, next_base = (following.text, following.base) if following else ("", "")
    if (part, kind) == ("形容詞", "自立") or word.text in ("大きな", "小さな"):
        return True
    if part != "名詞" or not word.text[0].isalnum():
        return False
    if kind == "数" or _COUNTER.fullmatch(word.text):
        return True
    describes = canonical(word.text, COLOURS) in COLOURS or word.text.endswith("製") or kind == "形容動詞語幹"
    if detail != "助数詞" and describes and (next_text == "の" or next_base in ("だ", "です", "で")):
        return True
    names = kind in ("一般", "固有名詞", "サ変接続") or (kind == "接尾" and detail in ("一般", "地域"))
    return names and next_base != "する"
