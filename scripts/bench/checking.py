"""The check and a first answer, against an earlier release and against llama.cpp."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from arena.io.assets import ASSETS
from arena.io.pictures import normalise_file
from arena.models.protocol import Request
from arena.records.answers import Decoding
from arena.workflows.check.verifier import Asking
from arena.workflows.context import Arena
from arena.workflows.probing import Watch
from evaluators.verification import Caption
from evaluators.verification.calibration import calibration_of
from evaluators.verification.thorough import gather
from scripts.bench.harness import Options, replies, report_ratio, scratch_arena, timed

RELEASE, VERIFIER = "18dbb80", "smolvlm-500m:int8"
_ITS_TOPICS = ("object", "attribute", "colour", "count")
_HERE = Path(__file__).parents[2]
Row = dict[str, str]
Questions = Sequence[tuple[Path, Sequence[tuple[str, int]]]]  # each picture's, with their token limits


@contextmanager
def _release() -> Iterator[Path]:
    """Its source, from this repository's history. It runs on today's libraries."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=_HERE, capture_output=True, check=True)
        subprocess.run(["tar", "x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)


def _python(source: Path, home: Path, *arguments: str | Path) -> bytes:
    environment = os.environ | {"PYTHONPATH": str(source), "VLM_ARENA_HOME": str(home)}
    command = [sys.executable, "-P", *map(str, arguments)]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


def first_answer(_: Options) -> None:
    """The median of five each, in alternation, after one that leaves every cache filled."""
    ask = ("-m", "arena.cli", "ask", ASSETS / "scenes/tokyo/picture.jpg", "What is this?", "-m", VERIFIER)
    with _release() as release, tempfile.TemporaryDirectory() as homes:

        def seconds(source: Path) -> float:
            return timed(lambda: _python(source, Path(homes, source.name), *ask, "--max-tokens", "16"))[1]

        turns = [(seconds(release), seconds(_HERE)) for _ in range(6)][1:]
    baseline, ours = map(median, zip(*turns, strict=True))
    report_ratio(f"A first answer from a shell, against {RELEASE}", baseline, ours, 2)


def checking(options: Options) -> None:
    """Seconds a caption, each on a new picture, with the models loaded."""
    if options.long_captions is None:
        print("The check: not run; give --long-captions")
        return
    rows = _one_a_picture(options.long_captions)[: options.captions]
    with _release() as release:
        theirs = _audit(release, rows)
    baseline, ours = theirs["seconds"] / len(rows), _audit(_HERE, rows)["seconds"] / len(rows)
    report_ratio(f"The whole check of {len(rows)} captions, against {RELEASE}'s audit", baseline, ours, 1)
    llama = f'[models.llama]\nid = "default"\nbase_url = "{options.llama_url}"\nconcurrency = 1'
    with scratch_arena(llama if options.llama_url else "") as arena:
        pictures = [_stored(arena, Path(row["picture"])) for row in rows]
        replies(arena, VERIFIER, [Request(("Hello",), decoding=Decoding(1), eight_bit=True)])
        seconds = timed(lambda: [*map(_its_claims, [arena] * len(rows), pictures, rows)])[1] / len(rows)
        report_ratio(f"The claims that {RELEASE} checks, with closer looks", baseline, seconds, 2)
        questions = [(each, theirs["asked"][each.name]) for each in pictures if each.name in theirs["asked"]]
        seconds = _seconds_to_ask(arena, VERIFIER, questions)
        report_ratio(f"{RELEASE}'s questions alone, against its audit", baseline, seconds, None)
        if options.llama_url:
            some = questions[::4]  # it is slow
            peer = _seconds_to_ask(arena, "llama", some)
            report_ratio("The same, against llama.cpp", peer, _seconds_to_ask(arena, VERIFIER, some), 4)


def _one_a_picture(folder: Path) -> list[Row]:
    """The writers take turns."""
    captions: dict[str, list[str]] = {}
    for row in map(json.loads, (folder / "captions.jsonl").read_text("utf-8").splitlines()):
        captions.setdefault(str((folder / row["picture"]).resolve()), []).append(row["response"])
    return [{"picture": p, "caption": own[n % len(own)]} for n, (p, own) in enumerate(captions.items())]


def _audit(source: Path, rows: Sequence[Row]) -> Any:
    scene = str(ASSETS / "scenes/tokyo/picture.jpg")
    warm_up = {"picture": scene, "caption": 'Tokyo Tower is on the left of a dog. A sign says "Open".'}
    with tempfile.TemporaryDirectory() as home:
        tables = Path(home, "warm_up.jsonl"), Path(home, "timed.jsonl")
        for table, own in zip(tables, ([warm_up], rows), strict=True):
            table.write_text("\n".join(map(json.dumps, own)), encoding="utf-8")
        script = Path(__file__).with_name("timed_audit.py")
        return json.loads(_python(source, Path(home, "data"), script, VERIFIER, *tables))


def _stored(arena: Arena, picture: Path) -> Path:
    return arena.store.pictures.path(arena.store.pictures.add(normalise_file(picture), owner=None))


def _its_claims(arena: Arena, picture: Path, row: Row) -> None:
    """Today's questions on them, but no witness and no other kind of claim."""
    verifier = Asking(arena, arena.catalog.resolve(VERIFIER), Request((), picture), Watch()).verifier()
    whole = calibration_of(verifier.model)
    rules = {"en": {topic: whole.rules["en"][topic] for topic in _ITS_TOPICS}}
    gather(Caption(row["caption"]), replace(verifier, witnesses=()), replace(whole, rules=rules))


def _seconds_to_ask(arena: Arena, model: str, questions: Questions) -> float:
    def ask(picture: Path, asked: Sequence[tuple[str, int]]) -> None:
        about = Request((), picture, alternatives=True, eight_bit=True)
        replies(arena, model, [replace(about, turns=(text,), decoding=Decoding(n)) for text, n in asked])

    return timed(lambda: [*map(ask, *zip(*questions, strict=True))])[1] / len(questions)
