"""Record the demo again with the two SmolVLMs. It takes five to ten minutes on two cores.

Only the questions are ours, and the sentences in WRITTEN. Nothing here votes, labels or judges, and no
answer is edited or left out.
"""

import argparse
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

import tomli_w

from arena.exchange.backup import backup
from arena.exchange.demo import RECORDED_DETAIL, RECORDED_MODELS, RECORDING
from arena.exchange.imports.captions import read_captions
from arena.lab.host import Host
from arena.lab.lab import Lab
from arena.records.answers import Answer
from arena.records.audits import Audit
from arena.records.checks import Check
from arena.workflows.audit.auditing import AuditJob, AuditPlan, captions_of_answers
from arena.workflows.browse.listing import answers_of
from arena.workflows.check.results import VerifyResult
from arena.workflows.context import Arena
from arena.workflows.demo import RECORDER, RECORDING_FILE, Opening, Recording, Tour
from arena.workflows.label.editing import QueueEdit, edit_queue
from arena.workflows.label.queues import queue_of_audit
from arena.workflows.look.locating import Location, locate
from arena.workflows.look.phrases import things_in
from arena.workflows.look.retesting import Retesting
from arena.workflows.scenes import Scenes
from evaluators.claims.japanese_english import to_english
from evaluators.language import has_japanese

MAX_TOKENS, RUN_TOKENS = 192, 96
VERIFIER = RECORDED_MODELS[1]
TOKYO, YOKOHAMA, LEAFLET = range(3)  # the shipped scenes, in their order

CAPTIONS = [
    (scene, prompt)
    for scene in (TOKYO, YOKOHAMA)
    for prompt in (
        "Describe this picture.",
        "Describe this picture in detail.",
        "What objects can you see in this picture?",
    )
]
# The tour leads to this. The scene is drawn without any.
CAUGHT_IN, CAUGHT = YOKOHAMA, "street signs"
LANDMARK = "What is the most famous structure in this picture, and where in the picture is it?"
TOWER = "Eiffel Tower"  # as both models call Tokyo Tower
MAPPED = {TOKYO: TOWER}  # a city is the whole picture, and OCR outlines the leaflet's heading itself
# The demo opens on these mistakes. Each row has a scene, its heading, the right words, and a question.
ASKED = [
    (TOKYO, "It is Tokyo Tower, not the Eiffel Tower", "Tokyo Tower", LANDMARK),
    (YOKOHAMA, "It is Yokohama, not London", "Yokohama", "Which city is this? Answer in a sentence."),
]
# These models neither read nor write Japanese, so here the last column is a false sentence of ours.
WRITTEN: dict[Literal["en", "ja"], list[tuple[int, str, str, str]]] = {
    "en": [
        (
            LEAFLET,
            "It says mayonnaise, not PET bottle",
            "マヨネーズ",
            'The leaflet is titled "ペットボトル容器の分け方・出し方".',
        ),
    ],
    "ja": [
        (TOKYO, "エッフェル塔ではなく東京タワー", "東京タワー", "クレーンの右にエッフェル塔が立っています。"),
        (YOKOHAMA, "ロンドンではなく横浜", "横浜", "夕暮れのロンドンで、観覧車が光っています。"),
        (
            LEAFLET,
            "ペットボトルではなくマヨネーズ",
            "マヨネーズ",
            "見出しには「ペットボトル容器の分け方・出し方」と書かれています。",
        ),
    ],
}
DISPUTED = YOKOHAMA, "Is there a bridge in this picture?"
BLIND = [
    (TOKYO, "What is the red and white thing in the middle?"),
    (YOKOHAMA, "Going by the buildings, where was this taken?"),
    (LEAFLET, "How do I throw this away?"),
    (TOKYO, "What is on the window sill?"),
    (YOKOHAMA, "What time does the clock show?"),
    (YOKOHAMA, "What are the people in this picture doing?"),
    (LEAFLET, "What is this leaflet about?"),
    (TOKYO, "How many cranes are there, and what are they lifting?"),
]
SETS = ("starter-conbench", "starter-pope")  # the tour leads to the first, which has cases enough for a test
GUIDELINES = (
    "Mark what a caption says that the picture does not show. The suggestions come from a model's check, "
    "which makes mistakes too."
)


class Recorder:
    def __init__(self, arena: Arena) -> None:
        self._arena, self._store = arena, arena.store
        self._host = Host(arena, RECORDER, progress=True)
        self._lab = Lab(self._host)
        self._pictures = [scene.picture for scene in Scenes(arena).shipped()]
        self._answers: list[Answer] = []

    def record(self) -> Recording:
        (baseline, candidate), _ = map(self._runs, SETS)  # first, so that History opens on the comparisons
        for scene, prompt in CAPTIONS:
            self._ask(scene, prompt)
        audit = self._audit(self._answers)
        check = self._caught(audit)
        queue = queue_of_audit(self._store, audit, RECORDER)
        edit_queue(self._store, queue.id, QueueEdit(name=audit.name, guidelines=GUIDELINES, public=True))
        retested = self._retest()
        blind = tuple(self._ask(scene, prompt, blind=True) for scene, prompt in BLIND)
        ids = (audit.id, queue.id, retested, baseline, candidate)
        disputed = self._ask(*DISPUTED, check=True)
        tour = Tour(date.today(), check.id, CAUGHT, *ids, blind, tuple(self._openings()), disputed)
        return Recording(tour=tour, maps=self._maps())

    def _file(self, scene: int) -> Path:
        return self._store.pictures.path(self._pictures[scene])

    def _openings(self) -> Iterator[Opening]:
        for scene, heading, right, question in ASKED:
            result = self._lab.verify(self._file(scene), VERIFIER, prompt=question)
            yield Opening("en", heading, self._corrected(result, right), MAPPED.get(scene))
        for language, rows in WRITTEN.items():
            for scene, heading, right, sentence in rows:
                result = self._lab.verify(self._file(scene), caption=sentence, verifier=VERIFIER)
                yield Opening(language, heading, self._corrected(result, right), MAPPED.get(scene))

    def _corrected(self, result: VerifyResult, right: str) -> str:
        if right in result.caption or right not in result.refined:
            raise SystemExit(f"'{result.caption}' was not corrected to '{right}' this time.")
        check = self._store.checks.get(result.id)
        assert check
        self._answers.append(self._store.answers.get(check.caption_id))
        return result.id

    def _ask(self, scene: int, prompt: str, *, blind: bool = False, check: bool = False) -> str:
        asked = self._lab.ask(self._file(scene), prompt, list(RECORDED_MODELS), blind=blind, check=check)
        if check and not any(each.favoured for each in asked.disputes or ()):
            raise SystemExit(f"'{prompt}' gave no dispute that was decided this time.")
        answers = self._host.comparison(asked.comparison).answers.values()
        if errors := [answer.reply.error for answer in answers if answer.reply.error]:
            raise SystemExit(f"A model failed: {errors[0]}")
        self._answers += answers
        return asked.comparison

    def _audit(self, answers: Sequence[Answer]) -> Audit:
        captions = captions_of_answers(self._store, "Captions of the scenes", [each.id for each in answers])
        job = AuditJob("audit", AuditPlan(captions, self._host.model(VERIFIER), RECORDER, read_captions))
        self._host.finish(job, lambda: f"Checking {job.progress.done} of {job.progress.total}")
        if job.error or job.audit is None:
            raise SystemExit(f"The audit failed: {job.error}")
        return job.audit

    def _caught(self, audit: Audit) -> Check:
        ids = [item.verification_id for item in self._store.audits.items(audit.id) if item.verification_id]
        for check in self._store.checks.get_many(ids).values():
            caption = self._store.answers.get(check.caption_id)
            refuted = [caption.reply.text[f.start : f.end] for f in check.findings if f.verdict == "refuted"]
            cut = CAUGHT not in self._store.answers.get(check.refined_id).reply.text
            if caption.picture_id == self._pictures[CAUGHT_IN].id and CAUGHT in refuted and cut:
                return check
        raise SystemExit(f"No caption lost '{CAUGHT}' this time. Look at an audit, and change CAUGHT.")

    def _retest(self) -> str:
        comparison = self._ask(TOKYO, LANDMARK)
        [tower] = locate(self._arena, self._host.model(VERIFIER), self._pictures[TOKYO].id, [TOWER])
        answers = answers_of(self._host.comparison(comparison))
        job = Retesting(self._arena, answers, "hide", tower.box, TOWER, RECORDER)
        self._host.finish(job, lambda: "Hiding the tower")
        if job.error:
            raise SystemExit(f"The test with the tower hidden failed: {job.error}")
        return comparison

    def _runs(self, name: str) -> list[str]:
        """The ids of the two models' runs. The larger one also answers without the pictures."""
        run = partial(self._lab.run, name, detail=RECORDED_DETAIL, max_tokens=RUN_TOKENS)
        ids = [each.id for each in run().runs]
        run(RECORDED_MODELS[1], picture="none")
        return ids

    def _maps(self) -> dict[str, tuple[Location, ...]]:
        """Each model's, for every claim about a picture, so that a visitor can set them side by side."""
        phrases: dict[str, set[str]] = defaultdict(set)
        for answer in self._answers:
            own = (thing.phrase for thing in things_in(answer.reply.text))
            phrases[answer.picture_id or ""] |= {p for p in own if not has_japanese(p) or to_english(p)}
        return {
            picture_id: tuple(
                replace(found, map=tuple(tuple(round(cell, 2) for cell in row) for row in found.map))
                for spec in self._arena.catalog.lineup()
                for found in locate(self._arena, spec, picture_id, sorted(wanted))
            )
            for picture_id, wanted in phrases.items()
        }


def record(out: Path) -> None:
    settings = {"lineup": RECORDED_MODELS, "detail": RECORDED_DETAIL, "max_tokens": MAX_TOKENS}
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "arena.toml").write_text(tomli_w.dumps(settings))
        with Arena(home) as arena:
            recording = Recorder(arena).record()
            backup(arena, out, overwrite=True)
    with zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(RECORDING_FILE, recording.model_dump_json())
    out.chmod(0o644)  # a backup is private
    print(f"{out}: {out.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m scripts.demo", description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=RECORDING)
    record(parser.parse_args().out)
