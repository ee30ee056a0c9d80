"""Japanese claims, from MeCab with IPAdic."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import ipadic
import MeCab

from evaluators.claims.grammar import NUMBER_SPELLINGS, Claim, Grammar, Offsets, Wording, canonical
from evaluators.claims.japanese_removal import removal
from evaluators.claims.prose import through_markdown

_COLOURS = {
    "赤": ("赤", "赤い", "赤色"),
    "青": ("青", "青い", "青色"),
    "緑": ("緑", "緑色"),
    "黄色": ("黄色", "黄", "黄色い"),
    "黒": ("黒", "黒い", "黒色"),
    "白": ("白", "白い", "白色"),
    "オレンジ色": ("オレンジ色", "オレンジ", "橙色"),
    "ピンク": ("ピンク", "ピンク色", "桃色"),
    "茶色": ("茶色", "茶色い"),
    "紫": ("紫", "紫色"),
    "灰色": ("灰色", "グレー"),
}
# About the description, the frame or the viewer's mood: nothing to look for in the picture.
_META = re.compile(
    "画像|写真|イラスト|絵|画面|背景|前景|手前|奥|中央|中心|真ん中|[左右上下][側端部上下]?|横|隣|周囲|周り|全体|一部|部分|"
    "様子|風景|景色|光景|場面|雰囲気|印象|特徴|説明|構図|種類|色|形|可能性|複数|多く|たくさん|"
    "美しい|素晴らしい|詳しい|多い|少ない|良い|よい|ない|様々|さまざま|有名|印象的|特徴的"
)
_NEGATED = re.compile(r"[^、。\n]{0,10}?(ません|(?<!少)ない|なく|なし)")
_COUNTER = re.compile(r"[一二三四五六七八九1-9]つ|[一二]人")  # single entries in the dictionary

# Each word becomes one letter, so that phrases can be written as patterns:
# N noun, A adjective, Q adjectival noun, D number, C counter, の, な, は (or が, を), だ; else ".".
_PHRASE = re.compile(
    r"(?P<before>(?:A|Qな|Qの|D+C?の)*)(?P<noun>N+)(?=(?:は(?P<after>D+C?(?![DCの])|A(?!N)|Qだ))?)"
)
_MODIFIER = re.compile("A|Q|D+C?")


@dataclass(frozen=True)
class _Word:
    text: str
    span: Offsets
    features: tuple[str, ...]

    @property
    def base(self) -> str:
        return self.features[6] if self.features[6] != "*" else self.text


def _tag(text: str) -> list[_Word]:
    plain = re.sub("[\0\ud800-\udfff]", " ", text)
    tagger = MeCab.Tagger(ipadic.MECAB_ARGS)  # one for each call, since it is not thread-safe
    words: list[_Word] = []
    node, position = tagger.parseToNode(plain), 0
    while node:
        if node.surface:
            start = plain.index(node.surface, position)
            position = start + len(node.surface)
            word = _Word(node.surface, (start, position), tuple(node.feature.split(",")))
            if word.text in ("色", "製") and words and words[-1].features[0] == "名詞":  # オレンジ色, 金属製
                joined = words.pop()
                word = _Word(joined.text + word.text, (joined.span[0], position), ("名詞", "一般", *"*****"))
            words.append(word)
        node = node.next
    return words


def _letter(word: _Word, following: _Word | None) -> str:
    part, kind, detail = word.features[:3]
    next_text, next_base = (following.text, following.base) if following else ("", "")
    if (part, kind) == ("形容詞", "自立") or word.text in ("大きな", "小さな"):
        return "A"
    if part == "名詞" and word.text[0].isalnum():
        if kind == "数" or _COUNTER.fullmatch(word.text):
            return "D"
        if detail == "助数詞":
            return "C"
        describes = canonical(word.text, _COLOURS) in _COLOURS or word.text.endswith("製")
        if (describes or kind == "形容動詞語幹") and (next_text == "の" or next_base in ("だ", "です", "で")):
            return "Q"
        named = kind in ("一般", "固有名詞", "サ変接続") or (kind, detail) in (
            ("接尾", "一般"),
            ("接尾", "地域"),
        )
        return "N" if named and next_base != "する" else "."
    if word.text in ("の", "な"):
        return word.text
    return "は" if word.text in ("は", "が", "を") else "だ" if word.base in ("だ", "です", "で") else "."


def _letters(words: list[_Word]) -> str:
    return "".join(map(_letter, words, [*words[1:], None]))


def _content_words(text: str) -> list[Offsets]:
    words = _tag(text)
    return [w.span for w, letter in zip(words, _letters(words), strict=True) if letter in "NAQD"]


def _claims(text: str) -> list[Claim]:
    words = _tag(text)
    letters = _letters(words)
    return [claim for phrase in _PHRASE.finditer(letters) for claim in _about(text, words, letters, phrase)]


def _about(text: str, words: list[_Word], letters: str, phrase: re.Match[str]) -> Iterator[Claim]:
    nouns = words[slice(*phrase.span("noun"))]
    start, end = nouns[0].span[0], nouns[-1].span[1]
    name = text[start:end]
    if _META.fullmatch(name) or _NEGATED.match(text, end):
        return
    yield Claim(
        kind="object",
        span=(start, end),
        focus=tuple(noun.span for noun in nouns),
        subject=name,
        value="",
        question=f"画像に{name}は写っていますか？",
        statement=f"{name}が写っています。",
        denial=f"{name}は写っていません。",
        open_question=f"{name}はいくつ写っていますか？",
    )
    for group in ("before", "after"):
        for found in _MODIFIER.finditer(letters, *phrase.span(group)) if phrase[group] else ():
            first, last = words[found.start()], words[found.end() - 1]
            focus = (first.span[0], last.span[1])
            span = (min(start, focus[0]), max(end, focus[1]))
            if found[0].startswith("D"):
                yield _count(name, text[slice(*focus)], span, focus)
            elif not _META.fullmatch(first.base):
                yield _attribute(name, first, found[0] == "A", span)


def _count(name: str, amount: str, span: Offsets, focus: Offsets) -> Claim:
    number = re.match(r"[\d〇一二三四五六七八九十百千万]*", unicodedata.normalize("NFKC", amount))
    return Claim(
        kind="count",
        span=span,
        focus=(focus,),
        subject=name,
        value=canonical((number and number[0]) or amount, NUMBER_SPELLINGS),
        question=f"{name}は{amount}写っていますか？",
        statement=f"{name}は{amount}です。",
        denial=f"{name}は{amount}ではありません。",
        open_question=f"{name}はいくつ写っていますか？",
    )


def _attribute(name: str, word: _Word, inflects: bool, span: Offsets) -> Claim:
    quality = word.base[:-1] + "い" if inflects else word.text  # 大きな becomes 大きい
    value = canonical(quality, _COLOURS)
    return Claim(
        kind="attribute",
        span=span,
        focus=(word.span,),
        subject=name,
        value=value,
        question=f"{name}は{quality}ですか？",
        statement=f"{name}は{quality}です。",
        denial=f"{name}は{quality[:-1]}くありません。" if inflects else f"{name}は{quality}ではありません。",
        open_question=f"{name}は何色ですか？" if value in _COLOURS else f"{name}はどのような様子ですか？",
    )


GRAMMAR = Grammar(
    words=lambda text: [word.span for word in _tag(text)],
    content_words=_content_words,
    claims=through_markdown(_claims),
    claims_in_prose=_claims,
    removal=lambda text, claim: removal(text, claim, _claims(text)),
    colours=_COLOURS,
    filler=frozenset(
        (
            "この",
            "画像",
            "写真",
            "に",
            "は",
            "が",
            "の",
            "だ",
            "です",
            "ある",
            "あり",
            "いる",
            "い",
            "ます",
            "写っ",
            "て",
        )
    ),
    wording=Wording(
        word_question="画像の中に「{word}」はありますか？",
        yes_or_no="{question}「はい」か「いいえ」で答えてください。",
        choice="{question}\n{options}\nアルファベット1文字で答えてください。",
        which_is_true="この画像について正しいのはどちらですか？",
        short_answer="{question}一語で答えてください。",
        recount="「{question}」という質問に、あなたは「{answer}」と答えました。それを踏まえて、もう一度答えてください。{prompt}",
        describe="この画像を詳しく説明してください。",
        is_it_true="この画像について、次の文は正しいですか？「{statement}」",
        not_true="「{statement}」は誤りです。",
        true_or_false="この画像について、「{statement}」は正しいですか、誤りですか？",
    ),
)
