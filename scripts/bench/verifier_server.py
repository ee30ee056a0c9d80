"""A loopback verifier that denies fireworks, takes its time, and counts the calls that it has in hand."""

import asyncio
import json
import multiprocessing
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import SynchronizedArray

SLOTS = 16
_CALLS, _BUSY, _FIRST, _LAST = range(4)


@dataclass(frozen=True)
class Server:
    port: int
    tally: "SynchronizedArray[float]"

    @property
    def settings(self) -> str:
        return (
            f'[models.slow]\nid = "slow"\nbase_url = "http://127.0.0.1:{self.port}/v1"\nconcurrency = {SLOTS}'
        )

    @property
    def calls(self) -> int:
        return int(self.tally[_CALLS])

    @property
    def in_flight(self) -> float:
        """The mean, from the first call to the last."""
        return self.tally[_BUSY] / (self.tally[_LAST] - self.tally[_FIRST])


def _scored(token: str, logprob: float) -> dict[str, object]:
    return {"token": token, "logprob": logprob, "bytes": list(token.encode())}


@cache
def _response(said: str) -> bytes:
    """A stream of one token with its 20 alternatives, as vLLM sends it."""
    token, others = _scored(said, -0.01), [_scored(f"word{number}", -9.0 - number) for number in range(19)]
    logprobs = {"content": [{**token, "top_logprobs": [token, *others]}]}
    chunks: list[dict[str, object]] = [
        {"choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}}]},
        {
            "choices": [
                {"index": 0, "delta": {"content": said}, "logprobs": logprobs, "finish_reason": "length"}
            ]
        },
        {"choices": [], "usage": {"prompt_tokens": 300, "completion_tokens": 1, "total_tokens": 301}},
    ]
    events = [*(json.dumps({"model": "slow", **chunk}) for chunk in chunks), "[DONE]"]
    pieces = [*(f"data: {event}\n\n" for event in events), ""]
    head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
    return (head + "".join(f"{len(piece):x}\r\n{piece}\r\n" for piece in pieces)).encode()


def _serve(port: Connection, seconds: float, tally: "SynchronizedArray[float]") -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while length := re.search(
                rb"content-length: (\d+)", (await reader.readuntil(b"\r\n\r\n")).lower()
            ):
                request = await reader.readexactly(int(length[1]))
                tally[_FIRST] = tally[_FIRST] or time.monotonic()
                await asyncio.sleep(seconds)
                writer.write(_response("No" if b"fireworks" in request else "Yes"))
                tally[_CALLS] += 1
                tally[_BUSY] += seconds
                tally[_LAST] = time.monotonic()
        except (EOFError, OSError):
            writer.close()

    async def serve() -> None:
        server = await asyncio.start_server(answer, "127.0.0.1", 0)
        port.send(server.sockets[0].getsockname()[1])
        await asyncio.sleep(3600)

    asyncio.run(serve())


@contextmanager
def verifier_server(seconds_a_call: float) -> Iterator[Server]:
    (receive, send), tally = multiprocessing.Pipe(), multiprocessing.Array("d", 4)
    process = multiprocessing.Process(target=_serve, args=(send, seconds_a_call, tally), daemon=True)
    process.start()
    try:
        yield Server(receive.recv(), tally)
    finally:
        process.kill()
