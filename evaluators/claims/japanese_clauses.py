"""A Japanese sentence's clauses, and whether each says something of the picture."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from evaluators.claims.japanese_parse import Sentence, Word

Mood = Literal["stated", "request", "aside"]  # an aside is a guess, advice, a question or general knowledge

QUOTATION = re.compile(r'「[^「」]+」|『[^『』]+』|“[^“”]+”|"[^"]+"')
# These reach to the end of the sentence.
_OPENS_AN_ASIDE = re.compile(
    "もし(?!く)|仮に|例えば|たとえば|おそらく|恐らく|多分|たぶん|通常|一般的|"
    "一般に|普段|本来|普通は|しばしば|時には|"
    "場合|かつて|[えけせてねめれ]ば(?!かり)|[っしいれ]たら(?!し)|なら(?:ば|、)|際[はに、]"
)
_GUESS = (
    "かもしれ|可能性|でしょう|だろう|はず|推[測定察]|想像|予想|示唆|思[いう]|"
    "(?:思われ|考えられ|と見られ)(?!る[^。、])|(?:よう|みたい|そう)(?:です|だ|で、)|"
    ""
    "ように(?:も)?見え(?!る[^。、])|らしい(?:です|。)"
)
_QUESTION = (
    r"[?？]|(?:ます|です|ません|の)か(?:。|\Z)|かどうか|なぜ|不明|[わ分]かりません|"
    "(?:特定|判断|判別)(?:でき|すること)"
)
_ADVICE = (
    "べき|[おオ][すス勧薦][すスめ]|推奨|[方ほ]う?が[い良よ]い|と[い良よ]いで|必要|重要|大切|なければ|"
    "(?<!見る)(?<!確認する)こと[がも]でき|可能で|楽しめ|適して|ぴったり|最適|役立|たいで"
)
_KNOWLEDGE = (
    r"知られ|と(?:され|[言い]われ)|こと[がも](?:あ|多)|が多いです|有名で|人気|"
    r"象徴|意味|由来|歴史|時代|世紀|\d{3}年|"
    "登録され|称され|ための?(?:もの|に)|(?:使われ|使用され|利用され|用いられ|親しまれ|"
    "食べられ|行われ)(?:ます|る)|一つで|ひとつで"
)
_ASIDE = re.compile("|".join((_GUESS, _QUESTION, _ADVICE, _KNOWLEDGE)))
# These make an aside of a sentence that does not point at the picture.
_EXPLAINS = re.compile(
    "とは、|ことで|によって|により|主に|一種|役割|理由|効果|現在は|訪れ|発展|代表|"
    "よく見られ|(?:日本|世界)(?:で最も|一|最)|"
    r"昔々|てしまい|(?:まし|でし)た(?:。|が、|\Z)|"
    r"\A[^、。はがをに]{1,12}は、.{12,}(?<![い色])で(?:す。|、)|であり、"
)
_POINTS = re.compile("写真|画像|イラスト|映像|画面|[写映]っ|見え|撮|[前背]景|手前|奥|中央|[左右]|こ[のれこ]")
_REQUEST = re.compile("ください|下さい|ましょう|なさい")
_CONJUNCTIONS = ("が", "けど", "けれど", "し")
_STANDS_ALONE = re.compile(r"(?:おり|[てで]いて|あり|が|けど|けれど|ので|から|ため|し)、?\Z")


@dataclass(frozen=True)
class Clause:
    start: int
    end: int  # with its comma or full stop
    mood: Mood


@lru_cache(maxsize=2048)
def clauses(sentence: Sentence) -> tuple[Clause, ...]:
    text = QUOTATION.sub(lambda found: "＿" * len(found[0]), sentence.text)
    explains = _EXPLAINS.search(text) and not _POINTS.search(text)
    words = sentence.words
    ends = [w.end for w in words[:-1] if text[w.start] != "＿" and _ends_a_clause(sentence, w)]
    opened = _OPENS_AN_ASIDE.search(text)
    found: list[Clause] = []
    for start, end in reversed(list(pairwise([0, *ends, len(text)]))):
        part, mood = text[start:end], found[0].mood if found else "stated"
        if _STANDS_ALONE.search(part):  # otherwise it shares the ending of the clause after it
            mood = "stated"
        if explains or _ASIDE.search(part) or (opened and opened.start() < end):
            mood = "aside"
        elif _REQUEST.search(part):
            mood = "request"
        found.insert(0, Clause(start, end, mood))
    return tuple(found)


def clause_at(sentence: Sentence, position: int) -> Clause:
    return next(clause for clause in clauses(sentence) if position < clause.end)


def _ends_a_clause(sentence: Sentence, word: Word) -> bool:
    if word.tag != "補助記号-読点":
        joins = word.tag == "助詞-接続助詞" and word.text in _CONJUNCTIONS
        return joins and sentence.words[word.index + 1].tag != "補助記号-読点"
    if word.index == 0:
        return False
    last = sentence.words[word.index - 1]
    if sentence.text.endswith(("ので", "ため", "ことから"), 0, word.start):
        return True
    if last.role == "fixed" and sentence.words[last.head].role == "case":  # として、 によって、
        return False
    return (
        last.tag == "助詞-接続助詞"
        or last.role == "cop"
        or (last.form.startswith("連用形") and last.text != "に")
    )


def is_negated(sentence: Sentence, predicate: Word) -> bool:
    ending = sentence.ending(predicate)
    following = sentence.words[predicate.index + len(ending) + 1 :][:1]
    negations = ("ない", "無い", "ず")
    return any(word.norm in negations for word in (predicate, *ending, *following))
