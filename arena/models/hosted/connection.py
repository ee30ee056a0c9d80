"""The SDK's clients for one chat server."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
import openai

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec


class Clients:
    """One for each call in flight, since a client looks through all its connections for every call."""

    def __init__(self, spec: ModelSpec, key: str) -> None:
        self._spec, self._key = spec, key
        self._certificates = httpx2.create_ssl_context()  # slow to load
        self._idle = [self._new()]
        self.url = self._idle[0].base_url

    @contextmanager
    def one(self) -> Iterator[openai.AsyncOpenAI]:
        client = self._idle.pop() if self._idle else self._new()
        try:
            yield client
        finally:
            self._idle.append(client)

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    def _new(self) -> openai.AsyncOpenAI:
        entry = self._spec.entry
        options: dict[str, Any] = {
            "api_key": self._key or "none",
            "timeout": None,  # it would start again with every byte, a keep-alive's too
            "max_retries": 0,  # it would retry an exhausted quota, and would not retry a broken stream
            "http_client": openai.DefaultAsyncHttpxClient(verify=self._certificates),
        }
        client: openai.AsyncOpenAI
        if entry.api == "azure":
            version = entry.api_version or os.environ.get("OPENAI_API_VERSION")
            if not (entry.address and version):
                raise ArenaError(
                    "{model} is on Azure, so it needs base_url and api_version in arena.toml.",
                    model=self._spec.name,
                )
            client = openai.AsyncAzureOpenAI(azure_endpoint=entry.address, api_version=version, **options)
        else:
            client = openai.AsyncOpenAI(base_url=entry.base_url, **options)
        if entry.base_url:  # the SDK reads these from the environment, and would send them anywhere
            client.organization = client.project = None
            client._custom_headers = {}
        return client
