"""The verifier's evidence. A small model agrees with a leading question, so a claim also meets its rivals."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evaluators.claims import forms
from evaluators.claims.grammar import SIDES, Claim, Grammar
from evaluators.claims.places import find_places
from evaluators.verification.calibration import LEANS_TO_NO, topic_of
from evaluators.verification.protocol import Probe, ProbeStyle, Response, Verifier

_WORDS_TOKENS = 16  # for a reply whose first token does not tell
_CLEAR = 0.7  # the probability at which a rival has beaten the claim, and not only tied with it


class Questioning:
    """Of claims that are worded in `grammar`'s language, which the verifier reads. All go by a key."""

    def __init__(self, verifier: Verifier, grammar: Grammar, *, measured: bool) -> None:
        self._verifier, self._grammar, self._measured = verifier, grammar, measured

    def evidence(self, claims: Mapping[str, Claim]) -> dict[str, list[Probe]]:
        first = self._yes_or_no({key: claim.question for key, claim in claims.items()})
        found = {
            key: [_reversed(first[key]) if claims[key].kind == "denial" else first[key]] for key in claims
        }
        # A measured verifier's yes does not settle a colour or a number.
        always = ("colour", "count") if self._measured else ()
        doubted = {
            key: claim
            for key, claim in claims.items()
            if _leans_to_no(found[key][0]) or topic_of(claim, self._grammar) in always
        }
        things = {key: claim for key, claim in doubted.items() if claim.kind == "object"}
        for key, probe in self._yes_or_no(
            {k: c.full_question for k, c in things.items() if c.full_question}
        ).items():
            found[key].append(probe)
        denied = {key: claim for key, claim in things.items() if all(map(_leans_to_no, found[key]))}
        for more in (self._closer(denied), self._rivals(doubted)):
            for key, probes in more.items():
                found[key] += probes
        return found

    def _prompt(self, question: str) -> str:
        return self._grammar.wording.yes_or_no.format(question=question)

    def _yes_or_no(self, questions: Mapping[str, str], style: ProbeStyle = "yes_no") -> dict[str, Probe]:
        def probes(keys: Sequence[str], max_tokens: int) -> dict[str, Probe]:
            prompts = [self._prompt(questions[key]) for key in keys]
            responses = self._verifier.ask(prompts, max_tokens) if keys else ()
            asked = zip(keys, prompts, responses, strict=True)
            return {key: _probe(style, prompt, response) for key, prompt, response in asked}

        found = probes(list(questions), 1)
        return found | probes([key for key, each in found.items() if each.agreement is None], _WORDS_TOKENS)

    def _closer(self, things: Mapping[str, Claim]) -> dict[str, list[Probe]]:
        """Small things vanish when a picture is shrunk, so nothing is cut before a closer look."""
        if not (things and self._verifier.look_closer):
            return {}
        asked = [(claim.subject, self._prompt(claim.question)) for claim in things.values()]
        return {
            key: [replace(_probe("closer", prompt, response), box=box)]
            for key, (_, prompt), (box, response) in zip(
                things, asked, self._verifier.look_closer(asked), strict=True
            )
        }

    def _rivals(self, claims: Mapping[str, Claim]) -> dict[str, list[Probe]]:
        """A better value is one that the verifier offers by itself, and then affirms when it is asked."""
        found: dict[str, list[Probe]] = {key: [] for key in claims}
        offered = {key: other for key, c in claims.items() for other in _other_side(c, self._grammar)}
        valued = ("colour", "count", "name")
        open_ = {k: c for k, c in claims.items() if c.open_question and topic_of(c, self._grammar) in valued}
        prompts = [
            self._grammar.wording.short_answer.format(question=c.open_question) for c in open_.values()
        ]
        max_tokens = 1 if self._measured else _WORDS_TOKENS
        responses = self._verifier.ask(prompts, max_tokens) if prompts else ()
        for (key, claim), prompt, response in zip(open_.items(), prompts, responses, strict=True):
            chances = _values_in(response, claim, self._grammar)
            own = chances.get(claim.value or claim.subject, 0) if chances else None
            found[key].append(Probe("short", prompt, response.text, own))
            for value, chance in chances.items():
                if chance >= _CLEAR and value != (claim.value or claim.subject):
                    offered[key] = value
        restated = {
            key: self._grammar.restated(claims[key], value).question for key, value in offered.items()
        }
        for key, probe in self._yes_or_no(restated, "rival").items():
            beats = (probe.agreement or 0) >= _CLEAR
            found[key].append(replace(_reversed(probe), better=offered[key] if beats else None))
        return found


def _probe(style: ProbeStyle, prompt: str, response: Response) -> Probe:
    form = forms.yes_no(prompt)
    yes, said = forms.agreement(form, response.first_tokens), forms.stance(form, response.text)
    return Probe(style, prompt, response.text, float(said) if yes is None and said is not None else yes)


def _reversed(probe: Probe) -> Probe:
    """For a question whose yes speaks against the claim."""
    return probe if probe.agreement is None else replace(probe, agreement=1 - probe.agreement)


def _leans_to_no(probe: Probe) -> bool:
    return probe.agreement is not None and probe.agreement < LEANS_TO_NO


def _other_side(claim: Claim, grammar: Grammar) -> list[str]:
    return [side for side in SIDES if side != claim.value] if topic_of(claim, grammar) == "side" else []


def _values_in(response: Response, claim: Claim, grammar: Grammar) -> dict[str, float]:
    """The chance of each value, as the reply to an open question. Empty if it gives none."""
    if claim.kind == "name":
        named = {response.text[start:end] for start, end, _ in find_places(response.text)}
        return {name: 1 / len(named) for name in named}
    # A first token holds one digit, and none at all is no number to put in a caption's place.
    spellings = {value: each for value, each in forms.rivals(claim, grammar).items() if value != "0"}
    everything = {spelling for each in spellings.values() for spelling in each}
    asking = {
        value: forms.Form("short", "", each, tuple(everything - set(each)))
        for value, each in spellings.items()
    }
    chances = {value: forms.agreement(form, response.first_tokens) for value, form in asking.items()}
    if claim.kind == "count" and (len(claim.value) > 1 or re.search(r"\d\d", response.text)):
        return {}
    if any(chances.values()):
        return {value: chance for value, chance in chances.items() if chance}
    said = [
        value for value, form in asking.items() if forms.stance(replace(form, disagree=()), response.text)
    ]
    return {value: 1 / len(said) for value in said}
