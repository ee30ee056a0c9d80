"""A finding in plain words: its kind, what each witness saw, and how far that can be trusted."""

import re

from arena.errors import Message, message
from evaluators.claims.grammar import ClaimKind
from evaluators.verification.calibration import LEANS_TO_NO
from evaluators.verification.protocol import Finding, Probe, Unchecked

ABOUT_AUROC = message(
    "AUROC says how well the doubts of a kind of claim told false from true on labelled pictures: "
    "0.5 is chance, and 1 is perfect."
)
KINDS: dict[ClaimKind, Message] = {
    "object": message("object"),
    "attribute": message("attribute"),
    "count": message("count"),
    "action": message("action"),
    "position": message("position"),
    "name": message("name"),
    "writing": message("quoted writing"),
    "denial": message("denial"),
    "statement": message("whole sentence"),
    "word": message("word"),
}
_SAID_OF_SOMETHING = ("attribute", "count", "action", "position", "writing")
_REASONS: dict[Unchecked, Message] = {
    "kind": message("No witness here can tell a true claim of this kind from a false one."),
    "language": message("The verifier cannot read Japanese, and this could not be put into English."),
    "nothing_seen": message("Its witness found nothing in the picture to go by."),
    "person": message("People are not identified."),
}
_SIDES = {"left": message("the left half"), "right": message("the right half")}
_QUESTION = re.compile(r".*[?？]", re.DOTALL)  # without the instruction on how to reply


def kind_text(finding: Finding) -> Message:
    """With what it is said of, where that is not the claim's own words."""
    kind = KINDS[finding.kind]
    if finding.subject and finding.kind in _SAID_OF_SOMETHING:
        return message("{kind} of “{subject}”", kind=kind, subject=finding.subject)
    return kind


def reason_text(finding: Finding) -> Message | None:
    if finding.reason == "unavailable":
        return message(
            "A witness could not be had, so its claims were not checked. {cause}",
            cause=finding.probes[-1].reply,
        )
    return _REASONS[finding.reason] if finding.reason else None


def measured_text(finding: Finding) -> Message | None:
    if finding.auroc is not None:
        return message("AUROC {auroc} for this kind", auroc=f"{finding.auroc:.2f}")
    if finding.doubt is None or not is_of_every_kind(finding):
        return None
    return message("not measured for this kind")


def is_of_every_kind(finding: Finding) -> bool:
    """False for the paper's method, and for earlier releases, which saw few kinds and stored no subject."""
    return bool(finding.subject) or finding.kind in ("writing", "statement")


def evidence_of(finding: Finding) -> list[Message]:
    """A sentence for each probe."""
    return [] if finding.reason == "unavailable" else [_seen(finding, each) for each in finding.probes]


def _seen(finding: Finding, probe: Probe) -> Message:
    if probe.style == "own":
        return message(
            "The witness {name} gives {chance} that this is false.", name=probe.witness, chance=probe.reply
        )
    if probe.style == "match":
        return _matched(finding, probe)
    if probe.style in ("reading", "term"):
        return _read(probe)
    return _answered(finding, probe)


def _answered(finding: Finding, probe: Probe) -> Message:
    asked = _QUESTION.match(probe.prompt)
    said = {"question": asked[0] if asked else probe.prompt, "reply": probe.reply.strip()}
    if probe.agreement is None:
        return message("Asked “{question}”, the verifier said “{reply}”, which is no clear answer.", **said)
    if probe.style in ("short", "choice"):
        return message(
            "Asked “{question}”, the verifier said “{reply}”, and gave the caption's answer {chance}.",
            **said,
            chance=f"{probe.agreement:.0%}",
        )
    against = probe.style == "rival" or finding.kind == "denial"  # there a yes speaks against the claim
    said["yes"] = f"{1 - probe.agreement if against else probe.agreement:.0%}"
    if probe.style == "rival":
        return message("Asked instead “{question}”, the verifier said “{reply}” (yes {yes}).", **said)
    if probe.style == "closer":
        return message(
            "Asked “{question}” on a closer look, the verifier said “{reply}” (yes {yes}).", **said
        )
    return message("Asked “{question}”, the verifier said “{reply}” (yes {yes}).", **said)


def _matched(finding: Finding, probe: Probe) -> Message:
    if probe.agreement is None:
        return message("The image-text model could not tell.")
    chance = f"{probe.agreement:.0%}"
    if finding.kind == "position" and probe.reply in _SIDES:
        return message(
            "The image-text model sees “{thing}” most in {half}, and gives the claim {chance}.",
            thing=probe.prompt,
            half=_SIDES[probe.reply],
            chance=chance,
        )
    if probe.reply and probe.reply != probe.prompt:
        return message(
            "The image-text model gives “{claimed}” {chance}. Its best match for the picture is “{best}”.",
            claimed=probe.prompt,
            chance=chance,
            best=probe.reply,
        )
    return message("The image-text model gives “{claimed}” {chance}.", claimed=probe.prompt, chance=chance)


def _read(probe: Probe) -> Message:
    if (probe.agreement or 0) >= LEANS_TO_NO:
        return message("OCR read “{read}” in the picture.", read=probe.reply)
    if probe.style == "term":
        return message("OCR did not find “{words}” among the diagram's words.", words=probe.prompt)
    if probe.reply:
        return message(
            "OCR did not find “{words}”. The nearest that it read is “{read}”.",
            words=probe.prompt,
            read=probe.reply,
        )
    return message("OCR did not find “{words}” in the picture.", words=probe.prompt)
