"""A loopback verifier that denies fireworks, takes its time, and counts the calls that it has in hand."""

import asyncio
import json
import multiprocessing
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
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


def reply_to(question: str) -> str:
    return "No" if "fireworks" in question else "Yes"


def _response(request: bytes) -> bytes:
    said = reply_to(request.decode())
    token = {"token": said, "logprob": -0.01}
    logprobs = {"content": [{**token, "top_logprobs": [token]}]}
    choice = {"index": 0, "message": {"content": said}, "logprobs": logprobs, "finish_reason": "stop"}
    body = json.dumps({"model": "slow", "choices": [choice]})
    head = f"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n"
    return (head + body).encode()


def _serve(port: Connection, seconds: float, tally: "SynchronizedArray[float]") -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while length := re.search(
                rb"content-length: (\d+)", (await reader.readuntil(b"\r\n\r\n")).lower()
            ):
                request = await reader.readexactly(int(length[1]))
                tally[_FIRST] = tally[_FIRST] or time.monotonic()
                await asyncio.sleep(seconds)
                writer.write(_response(request))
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
