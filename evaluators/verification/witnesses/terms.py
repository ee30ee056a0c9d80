"""A diagram or a document names its things, so a caption's words for them should be its own."""

import re
from collections.abc import Callable, Sequence

from evaluators.claims.grammar import Claim, Grammar
from evaluators.language import has_japanese
from evaluators.verification.protocol import Probe
from evaluators.verification.witnesses.passages import WORD, passages, plain, script_of
from evaluators.verification.witnesses.senses import Line, Read

_MANY_LINES = 8


class Terms:
    def __init__(self, name: str, read: Read, has_flat_colours: Callable[[], bool]) -> None:
        self.name, self._read, self._has_flat_colours = name, read, has_flat_colours

    def sees(self, claim: Claim, grammar: Grammar) -> bool:
        return claim.kind == "object"

    def evidence(self, claims: Sequence[Claim], grammar: Grammar) -> list[Probe | None]:
        lines = self._read() if self._has_flat_colours() else ()
        if sum(script_of(line.text) is not None for line in lines) < _MANY_LINES:
            return [None] * len(claims)
        lacking = 0.0 if script_of("".join(line.text for line in lines)) == grammar.language else None
        return [self._probe(claim.subject, lines, grammar, lacking) for claim in claims]

    def _probe(self, term: str, lines: Sequence[Line], grammar: Grammar, lacking: float | None) -> Probe:
        heads = [term[start:end] for start, end in grammar.words(term)[-1:]]
        for wanted in (term, *heads):
            if line := next((line for line in lines if _has(line.text, wanted)), None):
                return Probe("term", term, line.text, 1.0, self.name, box=line.box)
        if any(_has(" ".join(line.text for line in each), term) for each in passages(lines)):
            return Probe("term", term, term, 1.0, self.name)  # over two lines
        return Probe("term", term, "", lacking, self.name)


def _has(text: str, term: str) -> bool:
    if has_japanese(term):
        return plain(term) in plain(text)
    written, wanted = (" ".join(map(plain, WORD.findall(each))) for each in (text, term))
    stem = re.sub("(y|fe?)$", "", wanted)
    either_number = rf"\b({re.escape(wanted)}(e?s)?|{re.escape(stem)}[iv]es)\b"
    return bool(wanted and re.search(either_number, written))
