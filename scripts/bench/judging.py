"""The judge's throughput against a loopback server that takes 200 ms a call."""

import asyncio
import json
import multiprocessing
import re
from multiprocessing.connection import Connection

from arena.records.answers import Actor, Answer, ModelIdentity, Reply
from arena.workflows.judge.judging import JudgeJob
from arena.workflows.judge.plan import choose_judge
from arena.workflows.judge.tasks import all_tasks
from scripts.bench.harness import Options, scratch_arena, timed

_JUDGMENTS, _CONCURRENCY, _CALL_SECONDS = 1000, 16, 0.2
_MESSAGE = {"role": "assistant", "content": '{"reason": "", "score": 5}'}
_BODY = json.dumps({"model": "slow", "choices": [{"index": 0, "message": _MESSAGE, "finish_reason": "stop"}]})


async def _answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    head = f"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {len(_BODY)}\r\n\r\n"
    try:
        while length := re.search(rb"content-length: (\d+)", (await reader.readuntil(b"\r\n\r\n")).lower()):
            await reader.readexactly(int(length[1]))
            await asyncio.sleep(_CALL_SECONDS)
            writer.write((head + _BODY).encode())
    except (EOFError, OSError):
        writer.close()


def _serve(port: Connection) -> None:
    async def serve() -> None:
        server = await asyncio.start_server(_answer, "127.0.0.1", 0)
        port.send(server.sockets[0].getsockname()[1])
        await asyncio.sleep(300)

    asyncio.run(serve())


def judging(_: Options) -> None:
    receive, send = multiprocessing.Pipe()
    server = multiprocessing.Process(target=_serve, args=(send,), daemon=True)
    server.start()
    with scratch_arena(
        f'[models.slow]\nid = "slow"\nbase_url = "http://127.0.0.1:{receive.recv()}/v1"'
    ) as arena:
        replies = (Reply(ModelIdentity("m", "m"), f"Answer {n}.", "finished") for n in range(_JUDGMENTS))
        arena.store.answers.add(*(Answer("What?", None, reply, None, Actor("bench")) for reply in replies))
        judge = choose_judge(arena, "slow", _CONCURRENCY)
        arena.pool.warm(judge.spec)

        def judge_all() -> int:
            job = JudgeJob("bench", arena, judge, all_tasks(arena, ["score"]))
            job.work(arena)
            return job.result().graded

        graded, seconds = timed(judge_all)
    server.kill()
    ideal = _JUDGMENTS * _CALL_SECONDS / _CONCURRENCY
    print(f"{graded} judgments: {seconds:.1f} s, {seconds / ideal:.2f}x the ideal {ideal:.1f} s, target 1.2x")
