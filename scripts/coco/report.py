"""Audits the report photographs' captions as a user would, and prints the published table."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.exchange.imports.captions import read_captions
from arena.workflows.audit.auditing import AuditJob, Captions, create_audit
from arena.workflows.audit.results import audit_result
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.context import Arena
from evaluators.verification import Finding
from scripts.coco.captions import ACTOR, VERIFIER, Written, written_by
from scripts.coco.figures import Outcome, doubt_auroc, share, survives
from scripts.coco.marker import Marker, overlaps
from scripts.verification.intervals import Estimate

_LABELS = Path(__file__).with_name("model_labels.jsonl")
_SECOND_PROMPT = "Describe the scene in detail, with every object in it."  # to reach 50 false mentions


@dataclass(frozen=True)
class Checked:
    item_id: str
    picture: str
    writer: str
    text: str
    refined: str
    findings: Sequence[Finding]


def _audited(arena: Arena, folder: Path, more: Sequence[Written]) -> list[Checked]:
    table = folder / "captions.jsonl"
    rows = map(json.loads, table.read_text(encoding="utf-8").splitlines())
    pictures = {row["id"]: Path(row["picture"]).name for row in rows}
    given = read_captions(arena.store, table, ACTOR)
    both = Captions("report", [*given.items, *((each.picture, each.answer.id) for each in more)], given.made)
    audit = create_audit(arena, both, arena.catalog.resolve(VERIFIER), "low", ACTOR)
    AuditJob("audit", audit).work(arena)
    return [
        Checked(c.item_id, pictures.get(c.item_id, c.item_id), c.model, c.text, c.refined, c.claims)
        for c in audit_result(arena.store, audit).answers
    ]


def _by_the_paper(arena: Arena, written: Written) -> Checked:
    answer, checks = written.answer, arena.store.checks
    earlier = [each for each in checks.of_captions([answer.id]) if each.mode == "paper" and not each.error]
    check = earlier[0] if earlier else check_caption(arena, answer, CheckPlan("paper"), ACTOR)
    refined = arena.store.answers.get(check.refined_id).reply.text
    return Checked(written.picture, written.picture, "", answer.reply.text, refined, check.findings)


def _objects(marker: Marker, captions: Sequence[Checked]) -> Iterator[Outcome]:
    """A class that the verifier did not find has no doubt, and so counts against it if it is false."""
    for each in captions:
        left = {mention.name for mention in marker.mentions(each.refined, each.picture)}
        for mention in marker.mentions(each.text, each.picture):
            about = (
                f for f in each.findings if f.kind == "object" and overlaps((f.start, f.end), mention.spans)
            )
            doubt = min((f.doubt for f in about if f.doubt is not None), default=0)
            yield Outcome(each.picture, mention.true, mention.name in left, doubt)


def _labelled(captions: Sequence[Checked]) -> Iterator[Outcome]:
    by_id = {each.item_id: each for each in captions}
    for row in map(json.loads, _LABELS.read_text(encoding="utf-8").splitlines()):
        each = by_id[row["id"]]
        for true, spans in ((True, row["true"]), (False, row["false"])):
            yield from (
                Outcome(each.picture, true, survives(span, each.text, each.refined)) for span in spans
            )


def _line(title: str, outcomes: Sequence[Outcome], captions: int) -> str:
    def shown(found: Estimate | None, style: Callable[[float], str] = "{:.1%}".format) -> str:
        return f"{style(found.value)} ({style(found.low)} to {style(found.high)})" if found else "none"

    false = sum(not each.true for each in outcomes)
    cells = (
        *(title, captions, f"{false} / {len(outcomes) - false}"),
        shown(doubt_auroc(outcomes) if any(each.doubt for each in outcomes) else None, "{:.2f}".format),
        shown(share(outcomes, true=False, kept=False)),
        shown(share(outcomes, true=True, kept=True)),
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.coco.report")
    parser.add_argument("folder", type=Path, help="with pictures/, objects.jsonl and captions.jsonl")
    parser.add_argument("work", type=Path, help="a data folder to work in, or to resume from")
    parser.add_argument("--paper", type=int, default=24, help="how many captions the paper's mode gets")
    given = parser.parse_args()
    marker = Marker(given.folder)
    with Arena(given.work) as arena:
        more = written_by(arena, given.folder, "smolvlm-256m:int8", 256)
        more += written_by(arena, given.folder, "smolvlm-256m:int8", 256, _SECOND_PROMPT, limit=24)
        audited = _audited(arena, given.folder, more)
        papers = [_by_the_paper(arena, each) for each in more[: given.paper]]
    groups = {
        "Thorough, all captions": audited,
        "SmolVLM-500M's": [each for each in audited if each.writer == "SmolVLM-500M"],
        "SmolVLM-256M's": [each for each in audited if each.item_id == each.picture],
        "Five larger models'": [c for c in audited if c.item_id != c.picture and c.writer != "SmolVLM-500M"],
        "Thorough, on the next row's captions": [c for c in audited if c.text in {p.text for p in papers}],
        "The paper's mode": papers,
    }
    print("| | Captions | False / true | AUROC | False gone | True kept |\n|---|---|---|---|---|---|")
    for title, captions in groups.items():
        if captions:
            print(_line(title, list(_objects(marker, captions)), len(captions)))
    labelled_captions = len(_LABELS.read_bytes().splitlines())
    print(_line("Claims of any kind, model-labelled", list(_labelled(audited)), labelled_captions))


if __name__ == "__main__":
    main()
