"""An audit at any size: calls in flight, processor time, two processes, memory and a page of results."""

import json
import os
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
from more_itertools import chunked
from PIL import Image

from arena.exchange.imports.captions import read_captions
from arena.records.answers import Actor
from arena.records.audits import Audit
from arena.records.ids import new_id
from arena.store.database import insert_new
from arena.store.schema import verifications
from arena.workflows.audit.auditing import AuditJob, create_audit
from arena.workflows.audit.captions import CaptionSource
from arena.workflows.audit.estimates import check_bytes
from arena.workflows.audit.results import audit_page
from arena.workflows.audit.summaries import summary_of
from arena.workflows.context import Arena
from scripts.bench.harness import Options, met_or_missed, scratch_arena, timed
from scripts.bench.verifier_server import SLOTS, verifier_server

_OWNER = Actor("me")
_CALL_SECONDS, _QUICK_CALL_SECONDS = 0.2, 0.02
_THINGS = ("dog", "cat", "bicycle", "umbrella", "boat", "horse", "truck", "chair", "clock", "kite", "vase")
_COLOURS = ["red", "blue", "green", "white", "black", "yellow", "brown"]
_SENTENCES = (
    "The picture shows a {colour} {one} standing next to a {other} on a quiet afternoon.",
    "In the background, there is a small {one} that is partly hidden behind the {other}.",
    "Two {one}s can be seen near the edge of the scene, and they look rather old.",
    "The {one} is {colour}, which gives the whole scene a calm and pleasant feeling.",
)
_KINDS = 20  # of caption in the large audit, whose checks are copied
_LEFT_TO_CHECK = 100


def _caption(seed: int, words: int) -> str:
    """One in four has fireworks, which the verifier denies."""
    draw, sentences = random.Random(seed), ["There are fireworks."] * (seed % 4 == 0)
    while len(" ".join(sentences).split()) < words - 8:
        one, other = draw.sample(_THINGS, 2)
        sentences.append(draw.choice(_SENTENCES).format(one=one, other=other, colour=draw.choice(_COLOURS)))
    return " ".join(sentences)


def _table(folder: Path, captions: Sequence[str]) -> Path:
    """On at most 500 small pictures. Each row has a prompt of its own, so that none is another's repeat."""
    pictures = min(len(captions), 500)
    for number in range(pictures):
        Image.new("RGB", (64, 64), (number % 256, number // 256, 0)).save(folder / f"{number}.png")
    with (path := folder / "set.jsonl").open("w") as file:
        for number, caption in enumerate(captions):
            row = {"picture": f"{number % pictures}.png", "prompt": f"Describe {number}.", "caption": caption}
            print(json.dumps(row), file=file)
    return path


def _stored_audit(arena: Arena, table: Path, limit: int | None = None) -> Audit:
    captions = read_captions(arena.store, CaptionSource(table), _OWNER, limit)
    return create_audit(arena, captions, arena.catalog.resolve("slow"), None, _OWNER)


def _start(arena: Arena, table: Path, *options: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "arena.cli", "audit", str(table), "--verifier", "slow", *options]
    environment = {**os.environ, "VLM_ARENA_HOME": str(arena.home)}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _peak_mb(process: subprocess.Popen[bytes]) -> float:
    """Sampled, since the system's own figure includes the memory of the process that started it."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        raise SystemExit("The audit failed.")
    return peak / 1e6


def _calls(captions: Sequence[str], processes: int) -> tuple[int, float, int]:
    """The calls, how many were in flight, and the repairs that were stored."""
    with verifier_server(_CALL_SECONDS) as server, scratch_arena(server.settings) as arena:
        table = _table(arena.home, captions)
        for process in [_start(arena, table) for _ in range(processes)]:
            _peak_mb(process)
        return server.calls, server.in_flight, sum(a.relation == "refines" for a in arena.store.answers.all())


def audit_calls(options: Options) -> None:
    short = [_caption(seed, 15) for seed in range(min(options.captions, 400))]
    long = [_caption(seed, 150) for seed in range(min(options.captions, 100))]
    for name, captions in (("long", long), ("short", short)):
        calls, in_flight, repairs = _calls(captions, 1)
        print(
            f"{len(captions)} {name} captions: {in_flight:.1f} calls in flight of {SLOTS}, "
            f"target 14 {met_or_missed(in_flight >= 14)}",
            flush=True,
        )
    shared_calls, _, shared_repairs = _calls(short, 2)
    print(
        f"Two processes: {shared_calls} calls and {shared_repairs} repairs, "
        f"target one's {calls} and {repairs} "
        f"{met_or_missed((shared_calls, shared_repairs) == (calls, repairs))}",
        flush=True,
    )
    _processor_time([_caption(seed, 150) for seed in range(min(options.captions, 300))])


def _processor_time(captions: Sequence[str]) -> None:
    """Of all this process's threads: the claims, the HTTP client, the repairs and the store."""
    with verifier_server(_QUICK_CALL_SECONDS) as server, scratch_arena(server.settings) as arena:
        table, warming = _table(arena.home, captions), len(captions) // 5
        AuditJob("bench", _stored_audit(arena, table, warming)).work(arena)
        job, count = AuditJob("bench", _stored_audit(arena, table)), len(captions) - warming
        started, client_before, calls_before = time.process_time(), _client_seconds(), server.calls
        job.work(arena)
        each = (time.process_time() - started) / count * 1000
        client = (_client_seconds() - client_before) / count * 1000
        calls = (server.calls - calls_before) / count
    print(
        f"Processor time for a caption of 150 words: {each:.0f} ms, of which {client:.0f} to make its "
        f"{calls:.0f} calls, target 25 {met_or_missed(each <= 25)}"
    )


def _client_seconds() -> float:
    own = {each.native_id for each in threading.enumerate() if "_run_loop" in each.name}
    return sum(each.user_time + each.system_time for each in psutil.Process().threads() if each.id in own)


def _large_audit(arena: Arena, table: Path) -> Audit:
    """The first captions are checked, and the rest but a few get copies of their checks."""
    store = arena.store
    AuditJob("bench", sample := _stored_audit(arena, table, _KINDS)).work(arena)
    kinds = []
    for item in store.audits.items(sample.id):
        check = store.checks.get(item.verification_id or "")
        assert check
        with store._database.read() as connection:
            row = connection.execute(verifications.select().where(verifications.c.id == check.id)).one()
        kinds.append((row._asdict(), summary_of(store.answers.get(item.answer_id), check)))
    audit = _stored_audit(arena, table)
    for items in chunked(store.audits.items(audit.id)[:-_LEFT_TO_CHECK], 500):
        rows, checked = [], []
        for item in items:
            cells, summary = kinds[item.position % _KINDS]
            rows.append({**cells, "id": (id_ := new_id()), "caption_id": item.answer_id})
            # Counted as if each had a picture of its own, which is the most work for a page.
            checked.append((replace(item, verification_id=id_), replace(summary, picture_id=id_)))
        with store._database.write() as connection:
            insert_new(connection, verifications, rows)
        store.audits.update(audit.id, checked)
    return audit


def audit_size(options: Options) -> None:
    count, kinds = options.captions, [_caption(seed, 150) for seed in range(_KINDS)]
    with verifier_server(0) as server, scratch_arena(server.settings) as arena:
        table = _table(arena.home, [kinds[number % _KINDS] for number in range(count)])
        audit = _large_audit(arena, table)
        pages = {
            "first": (0, None),
            "last": (count - _LEFT_TO_CHECK - 10, None),
            "phrase's": (0, "fireworks"),
        }
        for name, (start, phrase) in pages.items():
            seconds = statistics.median(_page_seconds(arena, audit, start, phrase) for _ in range(5))
            print(
                f"The {name} page of {count} captions: {seconds * 1000:.0f} ms, "
                f"target 300 {met_or_missed(seconds <= 0.3)}",
                flush=True,
            )
        out = str(arena.home / "clean.jsonl")
        peak, seconds = timed(lambda: _peak_mb(_start(arena, table, "--json", "--out", out)))
        print(
            f"Finishing it with --json and --out: {seconds:.0f} s, {peak:.0f} MB at the peak, "
            f"target 1000 {met_or_missed(peak < 1000)}"
        )
        stored, estimate = (
            (arena.home / "arena.db").stat().st_size / count,
            statistics.mean(map(check_bytes, kinds)),
        )
        print(f"Disk for a caption: {stored / 1000:.0f} kB, estimated at {estimate / 1000:.0f}")


def _page_seconds(arena: Arena, audit: Audit, start: int, phrase: str | None) -> float:
    return timed(lambda: audit_page(arena.store, audit, start, 10, phrase=phrase))[1]
