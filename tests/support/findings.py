"""A stored check with every kind of evidence."""

from arena.records.checks import Check, Pass
from evaluators.verification import Finding, Probe
from tests.support.comparisons import ME
from tests.support.exports import add_answer, add_picture

CAPTION = 'The Eiffel Tower is on the left, behind a boat. A sign says "OPEM". There is no cat, but a boat.'
REFINED = CAPTION.replace("The Eiffel Tower", "Tokyo Tower").replace("OPEM", "OPEN")


def found(kind, words, verdict, doubt=None, *probes, subject=None, last=False, **more):
    start = CAPTION.rindex(words) if last else CAPTION.index(words)
    span, subject = (start, start + len(words)), words if subject is None else subject
    return Finding(kind, *span, None, f"{words}?", verdict, probes, doubt, subject, **more)


def asked(question, reply, agreement, style="yes_no"):
    return Probe(style, f"{question} Answer yes or no.", reply, agreement)


FINDINGS = (
    found("statement", CAPTION[:47], "unsure", 0.7, asked("Is it so?", "No", 0.3), subject=""),
    found(
        *("name", "Eiffel Tower", "refuted", 0.99, Probe("match", "Eiffel Tower", "Tokyo Tower", 0.01)),
        correction="Tokyo Tower",
        auroc=0.94,
    ),
    found("position", "left", "supported", 0.1, Probe("match", "tower", "left", 0.9), subject="Eiffel Tower"),
    found("position", "behind a boat", "unchecked", subject="Eiffel Tower", reason="kind"),
    found(
        *("object", "boat", "supported", 0.2),
        *(asked("Is there a boat?", "No", 0.4), asked("Is there a boat?", "Yes", 0.95, "closer")),
        auroc=0.97,
    ),
    found(
        *("writing", "OPEM", "refuted", 0.95, Probe("reading", "OPEM", "OPEN", 0.05)),
        subject="sign",
        correction="OPEN",
    ),
    found("denial", "no cat", "supported", 0.02, asked("Is there a cat?", "No", 0.98), subject="cat"),
    found("object", "boat", "supported", 0.2, last=True, auroc=0.97),
)


def add_check(store, findings=FINDINGS, outcome="rewritten"):
    picture_id = add_picture(store)
    caption = add_answer(store, CAPTION, "writer", picture_id=picture_id)
    refined = (
        add_answer(store, REFINED, "writer", picture_id=picture_id) if outcome == "rewritten" else caption
    )
    passes = (Pass(caption.id, tuple(findings)),)
    check = Check(caption.id, refined.id, "thorough", 0.85, 1, caption.reply.model, outcome, passes, 1, ME)
    store.checks.add(check, [])
    return check
