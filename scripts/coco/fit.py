"""Fits the doubt on objects to the tuning photographs, and prints the entry for calibrations.toml."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import tomli_w
from scipy.optimize import minimize

from arena.models.protocol import Request
from arena.records.answers import Answer, Decoding
from arena.workflows.context import Arena
from arena.workflows.probing import Watch, ask_all
from evaluators.verification import Caption, Response, Verifier
from evaluators.verification.calibration import Evidence, Rule, Weights
from evaluators.verification.thorough import claims_of, evidence_on, question
from scripts.coco.captions import VERIFIER
from scripts.coco.figures import auroc
from scripts.coco.marker import Marker, overlaps

# Shares of the true mentions. COCO's classes are easier than other things, so a repair spares nearly all.
_NOT_MARKED, _NOT_REMOVED = 0.90, 0.98
_RIDGE = 0.5  # there are few false mentions to fit on
_FOLDS = 8


@dataclass(frozen=True)
class Example:
    caption: int
    evidence: Evidence
    false: bool


def fitted(examples: Sequence[Example], *, with_writer: bool) -> Weights:
    """By maximum likelihood."""

    def loss(values: np.ndarray) -> float:
        rule = Rule(Weights(*values))
        doubts = np.clip([rule.doubt(each.evidence) for each in examples], 1e-9, 1 - 1e-9)
        chances = np.where([each.false for each in examples], doubts, 1 - doubts)
        return float(_RIDGE * np.sum(values[1:] ** 2) - np.log(chances).sum())

    start = np.array([-3.0, 0, 0, 0] if with_writer else [-3.0, 0, 0])
    return Weights(*(round(float(value), 2) for value in minimize(loss, start).x))


def _held_out_auroc(examples: Sequence[Example], *, with_writer: bool) -> float:
    rules = [
        Rule(fitted([each for each in examples if each.caption % _FOLDS != fold], with_writer=with_writer))
        for fold in range(_FOLDS)
    ]
    doubts = [rules[each.caption % _FOLDS].doubt(each.evidence) for each in examples]
    return auroc(doubts, [each.false for each in examples])


def _ask(arena: Arena, answer: Answer, questions: Sequence[str], max_tokens: int) -> list[Response]:
    picture = arena.store.pictures.path_of(answer.picture_id)
    requests = [Request((each,), picture, "low", Decoding(max_tokens), True) for each in questions]
    replies = ask_all(arena, arena.catalog.resolve(VERIFIER), requests, Watch())
    return [Response(d.reply.text, [(a.text, a.probability) for a in d.alternatives]) for d in replies]


def _examples(arena: Arena, marker: Marker) -> Iterator[Example]:
    runs = arena.store.runs
    entries = [entry for run in runs.all() for entry in runs.entries(run.id) if entry.answered]
    for number, entry in enumerate(entries):
        answer = arena.store.answers.get(entry.answer_id or "")
        caption = Caption(answer.reply.text, answer.reply.tokens, answer.reply.stop_reason == "length")
        claims = [claim for claim in claims_of(caption) if claim.kind == "object"]
        for mention in marker.mentions(caption.text, entry.stored.item.id):
            if first := next((claim for claim in claims if overlaps(claim.span, mention.spans)), None):
                probes = question([first], Verifier(partial(_ask, arena, answer)), caption.grammar)
                repeats = [claim for claim in claims if claim.key == first.key]
                if evidence := evidence_on(repeats, probes[first.key], caption.tokens):
                    yield Example(number, evidence, not mention.true)


def as_toml(model: str, for_objects: Rule) -> str:
    """Every kind needs a rule. COCO has no labels for the others, so they get the default one."""
    kinds = {"attribute": {}, "count": {}, "object": asdict(for_objects)}
    return tomli_w.dumps({model: {"measured_at": "int8@low", "kinds": kinds}})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.coco.fit")
    parser.add_argument("folder", type=Path, help="with pictures/ and objects.jsonl")
    parser.add_argument("work", type=Path, help="a data folder whose runs are captions of those pictures")
    given = parser.parse_args()
    with Arena(given.work) as arena:
        examples = list(_examples(arena, Marker(given.folder)))
        source = arena.catalog.resolve(VERIFIER).entry.id
    false = [each.false for each in examples]
    print(f"# {sum(false)} false and {len(false) - sum(false)} true mentions. Cross-validated AUROC:")
    print(f"# {auroc([-each.evidence.yes for each in examples], false):.2f} by the probability of yes alone")
    print(f"# {_held_out_auroc(examples, with_writer=False):.2f} with the place and the repeats")
    print(f"# {_held_out_auroc(examples, with_writer=True):.2f} with the writer's first token too")
    rule = Rule(fitted(examples, with_writer=False), fitted(examples, with_writer=True))
    doubts = [rule.doubt(each.evidence) for each in examples if not each.false]
    unsure, refuted = (round(float(np.quantile(doubts, share)), 2) for share in (_NOT_MARKED, _NOT_REMOVED))
    print(as_toml(source, replace(rule, unsure_from=unsure, refuted_from=refuted)))


if __name__ == "__main__":
    main()
