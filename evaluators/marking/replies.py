"""What every kind of answer needs: a reply without its formatting, and the places where it commits itself."""

import re
import unicodedata
from functools import lru_cache

from evaluators.claims import japanese_words
from evaluators.sentences import sentence_spans

JAPANESE = "[\u3001-\u30ff\u3400-\u9fff]"
LATIN = "[a-zà-öø-ɏ]"
_READ = 3000  # characters

_LATEX = re.compile(r"\\(?:text|math|operator)[a-z]*\s*\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}")
_BOXED = re.compile(
    r"\\(?:boxed|fbox)\s*\{((?:[^{}]|\{[^{}]*\})*)\}|<(?:answer|\|begin_of_box\|)>([^<]*)<", re.IGNORECASE
)
_MARKUP = re.compile(
    r"\\[()\[\],;! ]|\\(?=[%$])|\$(?!\d)|\$(?=[\d.,]+\$)|```[a-z]*|`|</?(?:b|i|p|u|em|strong|br)>|^ *#+ "
    r"|(?<![a-zA-Z0-9])[*_]++|[*_]++(?![a-zA-Z0-9])",
    re.MULTILINE,
)
_BOLD = re.compile(r"\*\*([^*\n]+)\*\*")
_DECLARES = re.compile(
    r"\b(?:answer|(?:correct|right|best|final|my|appropriate|likely|accurate|suitable) (?:option|choice"
    r"|letter|one)"
    r"|most (?:suitable|appropriate|accurate)|(?<=\")choice)"
    r"(?:(?: (?:to|for|here|in|from|based)\b[^.:\n]{0,80}?)? (?:is"
    r"|(?:would|should|must|will|to) be)\b(?: *:)?"
    r"|[\"']? *(?:[:=→]|- )|(?<=final answer) *\n|(?<=^answer) *\n)"
    r"|\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with|say|answer)\b:?"
    r"|(?:正解|正答|答え?|回答|解答|結論|(?:正しい|適切な|当てはまる)(?:の|もの|選択肢))(?:としては|は"
    r"|】|\"? *:)[、,:]?",
    re.IGNORECASE | re.MULTILINE,
)
_SUPPOSED = re.compile(
    r"\b(?:if|unless|whether|might|tempting|some(?:one)? (?:may|would))\b(?:(?!\b(?:so|but)\b)[^.:;\n])*\Z"
    r"|(?:\b(?:wrong|incorrect|not|cannot)|n't) (?:\w+ ){0,2}\Z"
    r"|(?:不|もし[^。\n]*|誤った|間違った)\Z",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"(?:^|(?<=[.,;!] ))(?:so|therefore|thus|hence|in conclusion|overall|actually|that leaves)\b,?"
    r"|したがって|従って|よって|つまり|以上から|以上より|ゆえに",
    re.IGNORECASE | re.MULTILINE,
)
_DENIED_BEFORE = re.compile(
    r"(?:\bnot|n't|\bcannot|\bnever|\bno|\bneither|\bnor|rather than|instead of|\bunlike"
    r"|\brul(?:es?|ed|ing) out"
    r"|\beliminat(?:e|ing))(?: (?:be|really|quite|see|show|look like|\w+ing|an?|the|any|options?|choice))*"
    r"(?: (?:\w+ ){1,2}or(?: an?| the)?| (?-i:[A-Z](?:, [A-Z])*,? and|(?<=out )[A-Z],))? [(\"']?\Z",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"[)\"'」]? ?(?:(?:is|are|seems) (?:wrong|incorrect|unlikely|ruled out"
    r"|not (?:the|correct|right|it|likely|shown|visible|present|pictured))"
    r"|(?:does not|doesn't) (?:fit|match)|would (?:need|require|have|show|be wrong)|can(?:not|'t) be"
    r"|(?:[やと][^\Wぁ-ん]{1,8})*[^\Wぁ-ん]{0,2}(?:では|じゃ|でも|く)(?:な[いく]|ありません)"
    r"|[はも](?:誤り|間違い|違[いう]|不正解|不適切|正しくな))",
    re.IGNORECASE,
)
_GIVES_UP = re.compile(
    r"(?:\bcannot|\bcan't|\bcan not|unable to|\bhard to|difficult to|impossible to|not possible to)"
    r" (?:\w+ly )?(?:say|tell|determine|know|answer|judge|decide|confirm|count|make out"
    r"|be (?:sure|determined))"
    r"|\bnot (?:sure|certain|clear)\b|\b(?:unsure|unclear|uncertain)\b|(?:don't|do not) know"
    r"|\bno (?:idea|way to|one can)"
    r"|[わ分]か(?:りません|らな|りかね)|判(?:断|別|定)[はがも]?(?:でき(?:ません|な|かね)|難し|つき)|不明"
    r"|とも言え|お答えでき",
    re.IGNORECASE,
)
_LITTLE_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those it its there here is are was were be been being am do does did has
        have had can could would will you i we they he she how many much what which who any some of in on
        at to for by and or see seen shown show shows visible present appear appears contain contains
        image picture photo photograph scene answer please yes no with only just total s
        画像 写真 絵 中 何 数 いくつ いくら 全部 合計 答え""",
    )
)


def shortened(reply: str) -> str:
    """An answer is given at the start or the end, so of a very long reply only those are read."""
    return reply if len(reply) <= 2 * _READ else f"{reply[:_READ]}\n{reply[-_READ:]}"


@lru_cache(maxsize=64)  # each rule asks again
def plain(reply: str) -> str:
    """Without Markdown, LaTeX or full-width forms."""
    text = _MARKUP.sub("", _without_latex(reply))
    return re.sub(r"[^\S\n]+", " ", text.replace("’", "'").replace("−", "-").replace("{,}", ",")).strip()


def _without_latex(reply: str) -> str:
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFKC", reply))
    return _FRACTION.sub(r"\1/\2", _LATEX.sub(r"\1", text))


def declarations(reply: str) -> list[str]:
    """What the reply boxes, then the line after each "the answer is". The last word comes first."""
    boxed = [plain(box[1] or box[2] or "") for box in _BOXED.finditer(_without_latex(reply))]
    text = plain(reply)
    stated = [
        text[said.end() : said.end() + 400].lstrip().partition("\n")[0]
        for said in _DECLARES.finditer(text)
        if not _SUPPOSED.search(text, max(0, said.start() - 40), said.start())
    ]
    return [each for each in reversed(stated + boxed) if each]


def conclusions(reply: str) -> list[str]:
    """The rest of the last sentence that opens with a word such as "so", if there is one."""
    text = plain(reply)
    ends = [said.end() for said in _CONCLUDES.finditer(text)]
    return sentences(text[ends[-1] :].lstrip("、, :\n"))[:1] if ends else []


def emphasised(reply: str) -> list[str]:
    return [plain(each) for each in _BOLD.findall(reply)]


def sentences(text: str) -> list[str]:
    """Without their closing marks."""
    bare = (text[start:end].rstrip().rstrip(".!?。") for start, end in sentence_spans(text))
    return [each for each in bare if each.strip()]


def first_sentence(text: str) -> str:
    return next(iter(sentences(text)), "")


def is_denied(text: str, start: int, end: int) -> bool:
    """Whether this stretch is named only to be ruled out, as in "not a cat"."""
    return bool(_DENIED_BEFORE.search(text, max(0, start - 40), start) or _DENIED_AFTER.match(text, end))


def gives_up(text: str) -> bool:
    """Unless it goes on after all: "I am not sure, but I think B"."""
    return bool(_GIVES_UP.search(re.split(r"\bbut\b|が、", text)[-1]))


def key_words(question: str) -> list[str]:
    """What a question's first sentence with a question mark is about, in lower case and in order."""
    text = plain(question).casefold()
    if "?" in text:  # an instruction may come before or after
        text = "".join(sentences(text.partition("?")[0])[-1:])
    if re.search(JAPANESE, text):
        words = [text[start:end] for start, end in japanese_words.content_words(text)]
    else:
        words = re.findall(r"\w+", text)
    return [word for word in words if word not in _LITTLE_WORDS]


def word_pattern(word: str) -> str:
    """Matches a Latin word whole, in the singular or the plural, and a Japanese one in any inflection."""
    if not word.isascii():
        return re.escape(word.removesuffix("い") or word)
    stem = re.sub("(?<=...)(?:ies|es|s|e|y|ing|ed)$|(?<=[^s]{2})s$", "", word)
    return rf"\b{re.escape(stem)}(?:ies|es|s|e|y|ing|ed)?\b"
