"""Reading YOMI-Bench's prompts and responses, and the vowels of a kana word."""

import re
import unicodedata
from collections.abc import Sequence

LETTERS = "ABCD"
_TO_HIRAGANA = {code: code - 0x60 for code in (*range(ord("ァ"), ord("ヶ") + 1), ord("ヽ"), ord("ヾ"))}
_KANA = re.compile("[ぁ-ゖ][ぁ-ゖーゝゞ]*")
_GLIDES = "ぁぃぅぇぉゃゅょゎ"
_LEAD = re.compile(r"^(?:答え|正解)(?:は\s*[:、]?|\s*:)")
_QUOTES = "「」『』\"'“”‘’`"
_BOLD = re.compile(r"\*\*([^*\n]+)\*\*")
_LETTER = re.compile(r"(?<![A-Za-z0-9])[A-D](?![A-Za-z0-9]| [a-z])")  # not the article in "A word"


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TO_HIRAGANA)


def is_kana(word: str) -> bool:
    return _KANA.fullmatch(word) is not None


def vowels(word: str) -> str:
    """One symbol a mora of a hiragana word, by spelling; `n` is ん and `q` is っ."""
    symbols: list[str] = []
    for kana in word:
        if kana in "ーゝゞ":
            symbols += symbols[-1:]
            continue
        if kana in _GLIDES:
            del symbols[-1:]
        symbols.append("q" if kana == "っ" else unicodedata.name(kana)[-1].lower())  # HIRAGANA LETTER KA
    return "".join(symbols)


def asked_kanji(prompt: str) -> str:
    """The kanji that the last question quotes, not one of a solved example; empty if it quotes none."""
    question = prompt.rstrip().rstrip("：:").removesuffix("答えは").rpartition("答えは")[2]
    quoted = re.findall("「([々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff])」", question)
    return str(quoted[-1]) if quoted else ""


def asked_word(prompt: str) -> str:
    quoted = re.search("「([^「」]*)」", prompt)
    return folded(quoted[1]).strip() if quoted else ""


def listed_options(prompt: str) -> tuple[str, ...]:
    """The last four, where solved examples list their own; empty unless all four are there."""
    found = dict(re.findall(r"(?m)^[ \t]*\(([A-D])\)(.*)", unicodedata.normalize("NFKC", prompt)))
    return tuple(found[letter].strip() for letter in LETTERS) if len(found) == len(LETTERS) else ()


def _first_line(text: str) -> str:
    """Without a leading 答えは, bold marks, quotes or a closing full stop."""
    text = re.sub(r"(\*\*|[」』])です", r"\1", text).replace("**", "")
    line = _LEAD.sub("", text.strip().lstrip(_QUOTES)).strip().partition("\n")[0]
    return line.strip(_QUOTES + "。. \t\r")


def read_reading(response: str) -> str | None:
    word = _first_line(folded(response))
    return word if is_kana(word) else None


def read_selection(response: str, options: Sequence[str]) -> str | None:
    text = folded(response)
    before, lead, after = text.rpartition("正解は")
    if lead:
        after = "**" * (before.count("**") % 2) + lead + after  # the lead may itself be inside the bold
    texts = [folded(option) for option in options]
    for part in (*_BOLD.findall(after), after):
        line = _first_line(part)
        if len(letters := set(_LETTER.findall(line.upper() if len(line) == 1 else line))) == 1:
            return str(letters.pop())
        for said in (line, line.removesuffix("です")):
            if said and texts.count(said) == 1:
                return LETTERS[texts.index(said)]
    return None


def read_rhyme(response: str, word: str) -> str | None:
    """The first bold kana word that is not the one given, else any bold word, else a bare line of kana."""
    bold = [line for part in _BOLD.findall(folded(response)) if (line := _first_line(part))]
    offered = [line for line in bold if is_kana(line) and line != word]
    return next(iter(offered or bold), None) or read_reading(response)
